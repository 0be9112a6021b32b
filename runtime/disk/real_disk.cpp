#include "runtime/disk/real_disk.hpp"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/os/matches.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

namespace {

std::int64_t nanoseconds_of(const statx_timestamp& time) {
  // A time before 1678 or after 2262 wraps around, but can still be compared for equality.
  return static_cast<std::int64_t>((static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U) + time.tv_nsec);
}

/// On a file system that counts whole seconds, a second write within the same second leaves the times
/// unchanged.
bool could_change_unseen(const struct statx& facts) {
  constexpr std::uint64_t kQuicklyRewritten = 1U << 20U;
  return facts.stx_ctime.tv_nsec == 0 && facts.stx_size <= kQuicklyRewritten &&
         os::unix_now().count() - static_cast<double>(facts.stx_ctime.tv_sec) < 2;
}

}  // namespace

std::string RealDisk::resolve(const std::string& path) const {
  if (path.starts_with('/')) return path;
  const auto local = LocalPath::parse(path);
  return local ? local->in(local_folder_) : folder_ + path;
}

std::optional<FileInfo> RealDisk::stat(const std::string& path) const {
  const std::string whole = resolve(path);
  struct statx facts{};
  // Without FORCE_SYNC, NFS may answer from a cache that is a minute old.
  const auto look = [&](int flags) {
    return statx(AT_FDCWD, whole.c_str(), flags | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &facts) == 0;
  };
  // The absence of a name is cached too, and FORCE_SYNC does not renew that.
  const bool may_be_hidden = is_cached_ || path.starts_with('/');
  if (!look(AT_SYMLINK_NOFOLLOW) &&
      !(may_be_hidden && os::exists_after_refresh(whole) && look(AT_SYMLINK_NOFOLLOW)))
    return std::nullopt;
  FileInfo info{.kind = FileInfo::Kind::other, .is_link = S_ISLNK(facts.stx_mode)};
  if (info.is_link && !look(0)) return info;
  info.inode = facts.stx_ino;
  if (S_ISDIR(facts.stx_mode)) info.kind = FileInfo::Kind::folder;
  if (S_ISREG(facts.stx_mode)) info.kind = FileInfo::Kind::file;
  if (info.kind == FileInfo::Kind::other) return info;
  info.is_executable = (facts.stx_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
  info.size = static_cast<std::int64_t>(facts.stx_size);
  info.modified = nanoseconds_of(facts.stx_mtime);
  // The inode's number is mixed in because files from one archive may have the same times, and a link may be
  // pointed from one of them to another.
  info.changed = could_change_unseen(facts)
                     ? 0
                     : nanoseconds_of(facts.stx_ctime) ^ static_cast<std::int64_t>(facts.stx_ino);
  return info;
}

std::vector<std::string> RealDisk::names_in(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (std::filesystem::directory_iterator entry(resolve(folder), unreadable); entry != end(entry);
       entry.increment(unreadable))
    names.push_back(entry->path().filename());
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> RealDisk::matches_of(const std::string& pattern) const {
  return split(os::list_matches(folder_, pattern), '\0');
}

os::Fd RealDisk::open_to_read(const std::string& path) const {
  // O_NONBLOCK avoids a hang if the file has been replaced by a pipe.
  return os::Fd(open(resolve(path).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::optional<std::uint64_t> RealDisk::digest(const std::string& path, Extent extent) const {
  const os::Fd file = open_to_read(path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!file.is_open() || !state) return std::nullopt;
  XXH3_64bits_reset(state.get());
  thread_local std::array<char, kEndBytes> chunk;
  for (int chunks = 0; extent == Extent::whole || chunks < 2; ++chunks) {
    if (extent == Extent::ends && chunks == 1) lseek(file.get(), -kEndBytes, SEEK_END);
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    XXH3_64bits_update(state.get(), chunk.data(), count);
  }
  return XXH3_64bits_digest(state.get());
}

std::optional<std::string> RealDisk::read(const std::string& path, std::size_t most) const try {
  return os::read_up_to(open_to_read(path).get(), most, path);
} catch (const std::system_error&) {
  return std::nullopt;
}

std::optional<std::string> RealDisk::link_target(const std::string& path) const {
  std::error_code no_link;
  std::string target = std::filesystem::read_symlink(resolve(path), no_link);
  return no_link ? std::nullopt : std::optional(std::move(target));
}

void RealDisk::refresh(const std::string& path) const { os::exists_after_refresh(resolve(path)); }

bool RealDisk::move(const std::string& from, const std::string& to) {
  const std::string source = resolve(from);
  const std::string target = resolve(to);
  const auto try_rename = [&] {
    before_change_();
    return rename(source.c_str(), target.c_str()) == 0;
  };
  if (try_rename()) return true;
  if (errno == ENOENT) {
    refresh(from);
    refresh(to);
    std::filesystem::create_directories(os::Path(target).parent_path());
    if (try_rename()) return true;
  }
  if (errno == EXDEV) return false;
  os::throw_errno("cannot move '" + from + "' to '" + to + "'");
}

void RealDisk::make_folder(const std::string& path) {
  before_change_();
  if (is_cached_) refresh(path);
  std::filesystem::create_directories(resolve(path));
}

void RealDisk::make_link(const std::string& path, const std::string& target) {
  const os::Path link = resolve(path);
  make_folder(link.parent_path());
  std::filesystem::create_symlink(std::filesystem::canonical(resolve(target)), link);
}

bool RealDisk::remove(const std::string& path) {
  before_change_();
  return ::remove(resolve(path).c_str()) == 0;
}

}  // namespace weft
