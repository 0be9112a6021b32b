#pragma once

#include "agent/environment/file_lists.hpp"
#include "runtime/disk/real_disk.hpp"
#include "runtime/files/input_versions.hpp"

namespace weft::agent {

/// A node's view of the workflow's files, which its tasks share.
struct SharedFiles {
  /// `before_change` throws a std::system_error once the files may be another attempt's.
  SharedFiles(const os::Path& workflow_folder, const os::Path& local_folder, std::string store_folder,
              std::function<void()> before_change)
      : disk(workflow_folder, local_folder, std::move(before_change)), store(std::move(store_folder)) {}

  RealDisk disk;
  FileDigests digests{disk};
  InputVersions versions{disk, digests};
  std::string store;
  FileLists lists;
};

}  // namespace weft::agent
