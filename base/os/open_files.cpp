#include "base/os/open_files.hpp"

#include <filesystem>

namespace weft::os {

std::vector<OpenFile> open_files_of(pid_t process) {
  namespace fs = std::filesystem;
  std::vector<OpenFile> files;
  std::error_code gone;
  for (fs::directory_iterator entry("/proc/" + std::to_string(process) + "/fd", gone); entry != end(entry);
       entry.increment(gone)) {
    // The link's own permissions show how the file was opened.
    const fs::perms mode = entry->symlink_status(gone).permissions();
    files.push_back({std::stoi(entry->path().filename()), fs::read_symlink(*entry, gone),
                     (mode & fs::perms::owner_write) != fs::perms::none});
  }
  return files;
}

}  // namespace weft::os
