#pragma once

#include <string_view>

#include "base/os/files.hpp"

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
  constexpr std::string_view kLocal = "$WEFT_LOCAL/";
  return (path + '/').starts_with(kLocal) ? folder.native() + path.substr(kLocal.size() - 1) : "";
}

}  // namespace weft
