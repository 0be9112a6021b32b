#include "runtime/capture/folder_state.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/os/files.hpp"
#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "base/paths.hpp"
#include "runtime/disk/walk.hpp"

namespace weft::capture {
namespace {

double seconds_of(const statx_timestamp& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

/// These change without a change to any file that a job reads.
bool is_tools_own(const std::string& name) {
  return name == kStoreFolder || name == kOuterStoreFolder || name == kSoftwareFolder || name == ".git" ||
         name == "__pycache__";
}

/// Adds what a folder holds, or what a link leads to.
void add_next(const Scope& scope, const SeenFile& file, std::vector<std::string>& unseen) {
  namespace fs = std::filesystem;
  std::error_code unreadable;
  if (file.is_folder()) {
    for (fs::directory_iterator entry(file.path(), unreadable); entry != fs::end(entry);
         entry.increment(unreadable)) {
      if (!is_tools_own(entry->path().filename())) unseen.push_back(entry->path());
    }
  } else if (fs::is_symlink(file.path(), unreadable)) {
    if (std::string target = fs::canonical(file.path(), unreadable); !unreadable && scope.may_add(target))
      unseen.push_back(std::move(target));
  }
}

}  // namespace

std::optional<SeenFile> see_file(const std::string& path) {
  struct statx facts{};
  // Without FORCE_SYNC, NFS may answer from a cache that is a minute old.
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW | AT_STATX_FORCE_SYNC,
            STATX_BASIC_STATS | STATX_BTIME, &facts) != 0)
    return std::nullopt;
  SeenFile file;
  file.set_path(path);
  file.set_is_folder(S_ISDIR(facts.stx_mode));
  if ((facts.stx_mask & STATX_BTIME) != 0) file.set_born(seconds_of(facts.stx_btime));
  if (file.is_folder()) return file;
  file.set_size(static_cast<std::int64_t>(facts.stx_size));
  file.set_modified(seconds_of(facts.stx_mtime));
  file.set_changed(seconds_of(facts.stx_ctime));
  file.set_inode(facts.stx_ino);
  return file;
}

bool is_unchanged(const SeenFile& before, const SeenFile& now) {
  const auto stamp = [](const SeenFile& file) {
    return std::tuple(file.is_folder(), file.size(), file.modified(), file.changed(), file.inode());
  };
  return stamp(before) == stamp(now);
}

bool Scope::may_add(const std::string& path) const {
  if (is_within(path, workflow_folder) || path.starts_with("/dev/shm/") || path.starts_with("/run/media/"))
    return true;
  for (const char* system :
       {"/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr"}) {
    if (is_within(path, system)) return false;
  }
  const std::string home = os::variable("HOME").value_or("/");
  // Folders such as ~/.cache and ~/.conda are large, and change by themselves.
  if (std::error_code missing; path.starts_with(home + "/.") && std::filesystem::is_directory(path, missing))
    return false;
  return path.starts_with('/') && !is_within(workflow_folder, path) && path != "/tmp" && path != "/var/tmp" &&
         !is_within(home, path) && path != os::variable("TMPDIR");
}

FolderState::FolderState(const Scope& scope, const std::set<std::string>& roots, Seconds longest) {
  constexpr std::size_t kMostFiles = 500'000;
  const os::Stopwatch looked;
  for (std::vector<std::string> unseen(roots.begin(), roots.end()); !unseen.empty();) {
    if (looked.elapsed() >= longest || files_.size() == kMostFiles) return;
    const std::string path = std::move(unseen.back());
    unseen.pop_back();
    std::optional<SeenFile> file =
        files_.contains(path) || scope.skipped.contains(path) ? std::nullopt : see_file(path);
    if (!file) continue;
    add_next(scope, *file, unseen);
    if (!file->is_folder()) by_time_.emplace(file->changed(), std::pair(path, file->size()));
    files_.emplace(path, std::move(*file));
  }
  is_whole_ = true;
}

const SeenFile* FolderState::find(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

bool FolderState::are_intact(double from, double until) const {
  return is_whole_ && std::all_of(by_time_.lower_bound(from - kClockSlack),
                                  by_time_.upper_bound(until + kClockSlack), [](const auto& entry) {
                                    struct stat facts{};
                                    return lstat(entry.second.first.c_str(), &facts) == 0 &&
                                           facts.st_size >= entry.second.second;
                                  });
}

}  // namespace weft::capture
