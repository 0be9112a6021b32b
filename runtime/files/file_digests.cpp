#include "runtime/files/file_digests.hpp"

#include <algorithm>
#include <utility>

#include "runtime/disk/hash.hpp"

namespace weft {

namespace {

using files::FileState;

FileState::Kind kind_of(const FileInfo& info) {
  if (info.is_link) return FileState::LINK;
  if (info.is_folder()) return FileState::FOLDER;
  return info.is_file() ? FileState::FILE : FileState::OTHER;
}

bool has_metadata(const FileState* state, const FileInfo& info, bool is_sampled) {
  return state != nullptr && info.is_file() && info.changed != 0 && state->is_sampled() == is_sampled &&
         state->size() == info.size && state->modified() == info.modified &&
         state->changed() == info.changed && state->kind() == kind_of(info);
}

/// Whether the file is too large to read whole. If it is not, its size is taken from the budget.
bool exceeds_budget(const FileInfo& info, std::int64_t& budget) {
  if (!info.is_file() || info.size <= 2 * Disk::kEndBytes) return false;
  if (info.size > budget) return true;
  budget -= info.size;
  return false;
}

}  // namespace

FileState FileDigests::read_state(const FoundFile& file, bool is_sampled) const {
  FileState state;
  state.set_path(file.path);
  state.set_kind(kind_of(file.info));
  if (!file.info.is_file()) {
    if (file.info.is_link) state.set_digest(hash_text(0, disk_->link_target(file.path).value_or("")));
    return state;
  }
  state.set_size(file.info.size);
  state.set_modified(file.info.modified);
  state.set_changed(file.info.changed);
  state.set_is_sampled(is_sampled);
  const auto digest = disk_->digest(file.path, is_sampled ? Disk::Extent::ends : Disk::Extent::whole);
  // Equal ends do not prove equal content, so for a sampled file a new time counts as a change.
  state.set_digest(digest && !is_sampled
                       ? *digest
                       : hash_pair(hash_pair(digest.value_or(0), file.info.size), file.info.modified));
  return state;
}

FileState FileDigests::cached_state(const FoundFile& file, bool is_sampled, const FileState* earlier) {
  if (has_metadata(earlier, file.info, is_sampled)) return *earlier;
  if (const FileState* const seen = recorded_ ? recorded_(file.path) : nullptr;
      has_metadata(seen, file.info, is_sampled))
    return *seen;
  std::unique_lock lock(mutex_);
  if (const auto cached = cache_.find(file.path);
      cached != cache_.end() && has_metadata(&cached->second, file.info, is_sampled))
    return cached->second;
  lock.unlock();
  FileState state = read_state(file, is_sampled);
  if (!file.info.is_file()) return state;
  lock.lock();
  cache_[file.path] = state;
  (earlier != nullptr && earlier->digest() == state.digest() ? confirmed_ : read_).push_back(state);
  return state;
}

std::vector<FileState> FileDigests::states_of(const std::vector<FoundFile>& found,
                                              std::int64_t budget) const {
  std::vector<FileState> states;
  states.reserve(found.size());
  for (const FoundFile& file : found) states.push_back(read_state(file, exceeds_budget(file.info, budget)));
  return states;
}

FileDigests::Version FileDigests::version_of(const std::vector<FoundFile>& found) {
  Version version;
  std::int64_t budget = kMostBytesRead;
  for (const FoundFile& file : found) {
    const FileState* const earlier = recorded_ ? recorded_(file.path) : nullptr;
    const FileState state = cached_state(file, exceeds_budget(file.info, budget), earlier);
    version.digest += share_of(state);
    const bool is_changed =
        file.info.is_file() && (earlier == nullptr || earlier->digest() != state.digest());
    if (is_changed && version.first_changed.empty()) version.first_changed = file.path;
  }
  return version;
}

bool FileDigests::is_unchanged(const FileState& recorded, const FileInfo& now) {
  if (has_metadata(&recorded, now, recorded.is_sampled())) return true;
  // A copy of the project may have a file where the original had a link to one.
  if (now.is_folder() ? recorded.kind() == FileState::FILE : recorded.kind() == FileState::FOLDER)
    return false;
  if (now.is_file() && now.size != recorded.size()) return false;
  return cached_state({recorded.path(), now}, recorded.is_sampled(), &recorded).digest() == recorded.digest();
}

void FileDigests::remember(const FileState& state) {
  const std::scoped_lock lock(mutex_);
  cache_.try_emplace(state.path(), state);
}

std::vector<FileState> FileDigests::take_read() {
  std::vector<FileState> all = take_confirmed();
  const std::scoped_lock lock(mutex_);
  std::ranges::move(std::exchange(read_, {}), std::back_inserter(all));
  return all;
}

std::vector<FileState> FileDigests::take_confirmed() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(confirmed_, {});
}

bool is_log_of_runs(const std::string& path) {
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  return name == "weft-runs" || name == kStoreFolder || name == kOuterStoreFolder ||
         (path.starts_with("slurm-") && path.ends_with(".out"));
}

std::uint64_t share_of(const FileState& file) { return hash_text(file.digest(), file.path()); }

std::vector<FoundFile> files_of_input(const Disk& disk, const std::string& path, bool is_pattern,
                                      const std::function<bool(const std::string&)>& skips) {
  const auto is_skipped = [&](const std::string& any) {
    return is_log_of_runs(any) || (skips && skips(any));
  };
  std::vector<FoundFile> found;
  std::vector<std::string> tops = is_pattern ? disk.matches_of(path) : std::vector<std::string>();
  // A name with brackets does not match itself.
  if (tops.empty()) tops.push_back(path);
  for (const std::string& top : tops) {
    const auto info = top != path && is_skipped(top) ? std::nullopt : disk.stat(top);
    if (!info) continue;
    found.push_back({top, *info});
    if (info->is_folder())
      std::ranges::move(walk(disk, top, FolderLinks::follow, is_skipped), std::back_inserter(found));
  }
  return found;
}

}  // namespace weft
