#pragma once

#include <functional>

#include "runtime/disk/disk.hpp"

namespace weft {

/// This folder, inside a workflow's folder, holds the record of results and the files that weft has moved
/// away.
inline constexpr std::string_view kStoreFolder = ".weft";
/// weft uses this folder instead, next to the output, if the output is on another file system.
inline constexpr std::string_view kOuterStoreFolder = ".weft-kept";

struct FoundFile {
  std::string path;
  FileInfo info;
};

enum class FolderLinks : std::uint8_t { follow, stop_at };

/// Lists everything under the folder, each folder before its contents. It leaves out weft's own folders, and
/// any path for which `skips` is true.
std::vector<FoundFile> walk(const Disk& disk, const std::string& folder, FolderLinks links,
                            const std::function<bool(const std::string&)>& skips = {});
/// Removes the folder if it holds nothing but folders. Gives false if the folder is still there.
bool remove_empty_folders(Disk& disk, const std::string& folder);

}  // namespace weft
