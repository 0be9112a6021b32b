#include "base/os/folder_listings.hpp"

#include <algorithm>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

namespace weft::os {

namespace {

std::vector<std::string> read_names(DIR* folder, std::string_view prefix, std::size_t& count) {
  std::vector<std::string> names;
  while (const dirent* const entry = readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && name.starts_with(prefix)) names.emplace_back(name);
    ++count;
  }
  return names;
}

std::vector<std::string> starting_with(const std::vector<std::string>& sorted, std::string_view prefix) {
  const auto found = std::ranges::equal_range(sorted, prefix, {}, [&](const std::string& name) {
    return std::string_view(name).substr(0, prefix.size());
  });
  return {found.begin(), found.end()};
}

}  // namespace

std::vector<std::string> FolderListings::names_in(const Path& folder, std::string_view prefix) {
  constexpr std::size_t kLarge = 100;
  constexpr std::size_t kMostFolders = 64;
  // On NFS, opening the folder makes this host fetch its attributes again.
  const std::unique_ptr<DIR, int (*)(DIR*)> open(opendir(folder.c_str()), closedir);
  struct statx facts{};
  if (!open) return {};
  std::size_t count = 0;
  if (statx(dirfd(open.get()), "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_INO | STATX_CTIME, &facts) != 0)
    return read_names(open.get(), prefix, count);
  const Version version{static_cast<std::int64_t>(facts.stx_ino), facts.stx_ctime.tv_sec,
                        facts.stx_ctime.tv_nsec};
  // Two changes within one tick of the file system's clock leave the same time.
  const std::chrono::milliseconds tick(facts.stx_ctime.tv_nsec == 0 ? 2100 : 20);

  const std::scoped_lock lock(mutex_);
  if (const auto known = large_.find(folder); known != large_.end() && known->second.version == version) {
    Listing& listing = known->second;
    if (listing.since_first_seen.elapsed() < tick) return read_names(open.get(), prefix, count);
    if (listing.names.empty()) {
      listing.names = read_names(open.get(), "", count);
      std::ranges::sort(listing.names);
    }
    return starting_with(listing.names, prefix);
  }
  std::vector<std::string> names = read_names(open.get(), prefix, count);
  if (large_.size() >= kMostFolders) large_.clear();
  if (count >= kLarge) large_[folder] = {version};
  return names;
}

}  // namespace weft::os
