#pragma once

#include "base/os/files.hpp"
#include "weft/model/local_path.hpp"

namespace weft::agent {

/// A node's folders for local files. They are on one file system.
struct LocalFolders {
  /// This is $WEFT_LOCAL.
  os::Path files;
  /// This holds what is arriving or being removed, so that no task sees a part of a file.
  os::Path drafts;
};

/// Returns where a node-local path is in the folder, or an empty path for any other.
inline os::Path in_local_folder(const os::Path& folder, const std::string& path) {
  const auto local = LocalPath::parse(path);
  return local ? local->in(folder.native()) : "";
}

}  // namespace weft::agent
