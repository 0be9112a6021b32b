#include "tests/chaos/simulated_disk.hpp"

#include <stdexcept>
#include <system_error>

#include "base/paths.hpp"
#include "base/pattern.hpp"

namespace weft::test {

void SimulatedDisk::write(const std::string& path, Content content, std::string text) {
  make_folder(std::string(parent_of(path)));
  ++clock_;
  entries_[path] = {{.size = content.is_whole ? 2 : 1,
                     .modified = clock_,
                     .changed = clock_,
                     .inode = static_cast<std::uint64_t>(clock_)},
                    content,
                    std::move(text)};
}

std::optional<Content> SimulatedDisk::content_of(const std::string& path) const {
  const auto entry = entries_.find(path);
  return entry == entries_.end() || !entry->second.info.is_file() ? std::nullopt
                                                                  : std::optional(entry->second.content);
}

Contents SimulatedDisk::all() const {
  Contents all;
  for (const auto& [path, entry] : entries_) {
    if (entry.info.is_file()) all.emplace(path, entry.content);
  }
  return all;
}

std::optional<FileInfo> SimulatedDisk::stat(const std::string& path) const {
  const auto entry = entries_.find(path);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second.info);
}

std::vector<std::string> SimulatedDisk::paths_under(const std::string& folder) const {
  std::vector<std::string> paths;
  const std::string start = folder + '/';
  for (auto entry = entries_.lower_bound(start); entry != entries_.end() && entry->first.starts_with(start);
       ++entry)
    paths.push_back(entry->first);
  return paths;
}

std::vector<std::string> SimulatedDisk::names_in(const std::string& folder) const {
  std::vector<std::string> names;
  for (const std::string& path : paths_under(folder)) {
    if (parent_of(path) == folder) names.push_back(path.substr(folder.size() + 1));
  }
  return names;
}

std::vector<std::string> SimulatedDisk::matches_of(const std::string& pattern) const {
  std::vector<std::string> matches;
  for (const auto& [path, entry] : entries_) {
    if (matches_pattern(pattern, path)) matches.push_back(path);
  }
  return matches;
}

std::optional<std::uint64_t> SimulatedDisk::digest(const std::string& path, Extent /*extent*/) const {
  const auto content = content_of(path);
  return content ? std::optional(content->digest()) : std::nullopt;
}

std::optional<std::string> SimulatedDisk::read(const std::string& path, std::size_t most) const {
  return content_of(path) ? std::optional(entries_.at(path).text.substr(0, most)) : std::nullopt;
}

bool SimulatedDisk::move(const std::string& from, const std::string& to) {
  if (!entries_.contains(from))
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory), from);
  make_folder(std::string(parent_of(to)));
  std::vector<std::string> paths = paths_under(from);
  paths.push_back(from);
  for (const std::string& path : paths)
    entries_[to + path.substr(from.size())] = std::move(entries_.extract(path).mapped());
  entries_.at(to).info.changed = ++clock_;
  return true;
}

void SimulatedDisk::make_folder(const std::string& path) {
  for (std::string_view folder = path; !folder.empty(); folder = parent_of(folder))
    entries_.try_emplace(std::string(folder), Entry{{.kind = FileInfo::Kind::folder}});
}

void SimulatedDisk::make_link(const std::string& path, const std::string& /*target*/) {
  throw std::logic_error(path + " is a link, which only a second file system needs");
}

bool SimulatedDisk::remove(const std::string& path) {
  return paths_under(path).empty() && entries_.erase(path) > 0;
}

}  // namespace weft::test
