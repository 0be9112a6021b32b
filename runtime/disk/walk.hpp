#pragma once

#include <functional>

#include "runtime/disk/disk.hpp"

namespace weft {

/// In a workflow's folder: the record of results, and the files that weft has moved out of tasks' way.
inline constexpr std::string_view kStoreFolder = ".weft";
/// Beside an output that is on another file system than that.
inline constexpr std::string_view kOuterStoreFolder = ".weft-kept";

struct FoundFile {
  std::string path;
  FileInfo info;
};

enum class FolderLinks : std::uint8_t { follow, stop_at };

/// All that lies in the folder, each folder before its contents. It leaves out weft's own folders, and any
/// path for which `skips` holds.
std::vector<FoundFile> walk(const Disk& disk, const std::string& folder, FolderLinks links,
                            const std::function<bool(const std::string&)>& skips = {});
/// Removes the folder if it holds nothing but folders. False if it stays.
bool remove_empty_folders(Disk& disk, const std::string& folder);

}  // namespace weft
