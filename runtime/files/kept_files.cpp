#include "runtime/files/kept_files.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <system_error>

#include <fmt/core.h>

#include "base/paths.hpp"
#include "base/safe_name.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/disk/walk.hpp"

namespace weft {

namespace {

constexpr std::string_view kFailedEnding = "-failed";
/// A link with this prefix leads to an attempt's kept files on another file system.
constexpr std::string_view kOuterLinkStart = "on-other-disk-";

/// Gives the attempt's own folder, and then those that its links lead to.
std::vector<std::string> folders_of_attempt(const Disk& disk, const std::string& folder) {
  std::vector<std::string> folders{folder};
  for (const std::string& name : disk.names_in(folder)) {
    const auto target =
        name.starts_with(kOuterLinkStart) ? disk.link_target(path_in(folder, name)) : std::nullopt;
    if (target && parent_of(*target).ends_with(kOuterStoreFolder)) folders.push_back(*target);
  }
  return folders;
}

/// An attempt's name is its coordinator's name, which starts with a time, then a dot and a number.
bool is_older(const std::string& one, const std::string& other) {
  const auto order = [](const std::string& name) {
    return std::tuple(name.substr(0, name.find('.')), name.size(), name);
  };
  return order(one) < order(other);
}

}  // namespace

std::string kept_folder(const std::string& store) { return path_in(store, "kept"); }

std::vector<std::string> outer_stores_for(const std::string& output) {
  return {path_in(parent_of(output), kOuterStoreFolder), path_in(output, kOuterStoreFolder)};
}

KeptFiles::KeptFiles(Disk& disk, const std::string& store, const std::string& task,
                     const std::string& attempt, Kind kind)
    : disk_(&disk),
      task_folder_(path_in(kept_folder(store), safe_name(task))),
      name_(kind == Kind::half_written ? attempt + std::string(kFailedEnding) : attempt) {}

std::string KeptFiles::keep(const std::string& from, const std::string& path, const std::string& output) {
  if (count_++ == 0) first_ = path;
  const std::string folder = path_in(task_folder_, name_);
  const std::string inner_path = path.substr(path.starts_with('/') ? 1 : 0);
  if (std::string place = path_in(folder, inner_path); disk_->move(from, place)) return place;
  for (const std::string& store : outer_stores_for(output)) {
    const std::string outer = path_in(store, name_);
    std::string place = path_in(outer, inner_path);
    if (!disk_->move(from, place)) {
      remove_empty_folders(*disk_, store);
      continue;
    }
    const std::string link = fmt::format("{}/{}{:x}", folder, kOuterLinkStart, hash_text(0, store));
    if (!disk_->stat(link)) disk_->make_link(link, outer);
    return place;
  }
  throw std::system_error(std::make_error_code(std::errc::cross_device_link), "cannot move '" + path + "'");
}

std::string KeptFiles::description() const {
  if (count_ == 0) return {};
  return fmt::format("'{}' {} kept in {}", first_,
                     count_ == 1 ? "is" : fmt::format("and {} more are", count_ - 1),
                     path_in(task_folder_, name_));
}

void KeptFiles::remove_oldest() {
  std::vector<std::string> attempts =
      count_ == 0 ? std::vector<std::string>() : disk_->names_in(task_folder_);
  std::erase_if(attempts, [](const std::string& name) { return !name.ends_with(kFailedEnding); });
  if (attempts.size() <= kFailuresKept) return;
  std::ranges::sort(attempts, is_older);
  std::multiset<std::string> newer;
  for (const std::string& attempt : std::views::reverse(attempts)) {
    for (const std::string& folder : folders_of_attempt(*disk_, path_in(task_folder_, attempt))) {
      for (const FoundFile& file : walk(*disk_, folder, FolderLinks::stop_at)) {
        if (file.info.is_folder()) continue;
        const std::string path = file.path.substr(folder.size());
        newer.count(path) >= kFailuresKept ? void(disk_->remove(file.path)) : void(newer.insert(path));
      }
      remove_empty_folders(*disk_, folder);
    }
  }
}

std::vector<std::string> all_kept_folders(const Disk& disk, const std::string& store) {
  std::vector<std::string> all;
  for (const std::string& task : disk.names_in(kept_folder(store))) {
    const std::string task_folder = path_in(kept_folder(store), task);
    for (const std::string& attempt : disk.names_in(task_folder))
      std::ranges::move(folders_of_attempt(disk, path_in(task_folder, attempt)), std::back_inserter(all));
  }
  return all;
}

}  // namespace weft
