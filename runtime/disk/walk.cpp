#include "runtime/disk/walk.hpp"

#include <ranges>
#include <unordered_set>

#include "base/paths.hpp"

namespace weft {

std::vector<FoundFile> walk(const Disk& disk, const std::string& folder, FolderLinks links,
                            const std::function<bool(const std::string&)>& skips) {
  std::vector<FoundFile> found;
  const auto add_contents = [&](const std::string& parent) {
    for (const std::string& name : disk.names_in(parent)) {
      std::string path = path_in(parent, name);
      if (name == kStoreFolder || name == kOuterStoreFolder || (skips && skips(path))) continue;
      if (const auto info = disk.stat(path)) found.push_back({std::move(path), *info});
    }
  };
  // A link may lead back to a folder that holds it.
  std::unordered_set<std::uint64_t> entered{disk.stat(folder).value_or(FileInfo{}).inode};
  add_contents(folder);
  for (std::size_t next = 0; next < found.size();) {
    const std::size_t index = next++;
    const FileInfo info = found[index].info;
    if (!info.is_folder() || (info.is_link && links == FolderLinks::stop_at)) continue;
    if (entered.insert(info.inode).second || !info.is_link) add_contents(std::string(found[index].path));
  }
  return found;
}

bool remove_empty_folders(Disk& disk, const std::string& folder) {
  const auto is_folder = [](const FileInfo& info) { return info.is_folder() && !info.is_link; };
  if (!is_folder(disk.stat(folder).value_or(FileInfo{}))) return false;
  const std::vector<FoundFile> found = walk(disk, folder, FolderLinks::stop_at);
  for (const FoundFile& inner : std::views::reverse(found)) {
    if (is_folder(inner.info)) disk.remove(inner.path);
  }
  return disk.remove(folder);
}

}  // namespace weft
