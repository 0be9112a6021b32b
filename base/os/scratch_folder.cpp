#include "base/os/scratch_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::os {
namespace {

constexpr std::string_view kRandomLetters = "XXXXXX";

bool is_abandoned(const Path& path) {
  const Fd folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat facts{};
  return fstat(folder.get(), &facts) == 0 && facts.st_uid == geteuid() &&
         flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
}

}  // namespace

ScratchFolder::ScratchFolder(const Path& parent) {
  // Hosts that share the parent may not see each other's locks.
  const std::string stem = "weft-scratch-" + host_name() + ".";
  const PrivateFolder draft(parent);
  std::error_code unreadable;
  for (std::filesystem::directory_iterator entry(parent, unreadable); entry != end(entry);
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(stem) && name.size() == stem.size() + kRandomLetters.size() && is_abandoned(*entry))
      remove_tree(*entry);
  }
  // The folder gets its final name only once it is locked, or another process could take it for abandoned.
  folder_ = open_file(draft.path(), O_RDONLY | O_DIRECTORY);
  flock(folder_.get(), LOCK_EX | LOCK_NB);
  const std::string& name = draft.path().native();
  path_ = std::filesystem::absolute(parent) / (stem + name.substr(name.size() - kRandomLetters.size()));
  std::filesystem::rename(draft.path(), path_);
}

}  // namespace weft::os
