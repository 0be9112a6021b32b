#include "base/os/matches.hpp"

#include <sys/stat.h>

#include "base/os/folder_listings.hpp"
#include "base/pattern.hpp"

namespace weft::os {

namespace {

std::vector<std::string> find_from(const Path& top, const std::string& pattern) {
  static FolderListings listings;
  const auto on_disk = [&](const std::string& path) { return top / (path.empty() ? "." : path); };
  const auto mode_of = [&](const std::string& path, bool follows_link) {
    struct stat facts{};
    return (follows_link ? stat : lstat)(on_disk(path).c_str(), &facts) == 0 ? facts.st_mode : 0;
  };
  return find_matches(pattern, {[&](const std::string& folder, std::string_view prefix) {
                                  return listings.names_in(on_disk(folder), prefix);
                                },
                                [&](const std::string& path) { return mode_of(path, false) != 0; },
                                [&](const std::string& path, bool follows_link) {
                                  return S_ISDIR(mode_of(path, follows_link));
                                }});
}

}  // namespace

std::vector<Path> matches_of(const Path& pattern) { return matches_in({}, pattern); }

std::vector<Path> matches_in(const Path& folder, const std::string& pattern) {
  std::vector<Path> paths;
  for (const std::string& match : find_from(folder, pattern)) paths.push_back(folder / match);
  return paths;
}

std::string list_matches(const Path& folder, const std::string& pattern) {
  std::string list;
  for (const std::string& match : find_from(folder, pattern)) list.append(match).push_back('\0');
  return list;
}

}  // namespace weft::os
