#pragma once

#include "base/os/files.hpp"
#include "weft/model/local_path.hpp"

namespace weft {

/// A node's places for local files, on one file system.
struct LocalFolders {
  /// $WEFT_LOCAL.
  os::Path files;
  /// For what is arriving or being removed, so that no task sees a part of a file.
  os::Path drafts;
};

/// Where a path that starts with $WEFT_LOCAL is on this node; empty for any other.
inline os::Path in_local_folder(const os::Path& folder, const std::string& path) {
  const auto local = LocalPath::parse(path);
  return local ? local->in(folder.native()) : "";
}

}  // namespace weft
