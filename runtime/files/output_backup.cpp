#include "runtime/files/output_backup.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <ranges>
#include <set>
#include <system_error>

#include <fmt/core.h>

#include "base/paths.hpp"

namespace weft {

namespace {

using files::FileState;
using Planned = files::OutputPlan::Output;

const FileState* find_state(const google::protobuf::RepeatedPtrField<FileState>& sorted,
                            const std::string& path) {
  const auto found = std::ranges::lower_bound(
      sorted, path, {}, [](const FileState& file) -> const std::string& { return file.path(); });
  return found != sorted.end() && found->path() == path ? &*found : nullptr;
}

const FileState* recorded_state(const Planned& output, const std::string& path) {
  return find_state(output.own(), path);
}

bool is_real_folder(const FileInfo& info) { return info.is_folder() && !info.is_link; }

/// Whether the output is treated as a folder. A link to a folder is if the user made it. If the task made it,
/// the link itself is the output.
bool is_folder_output(const Planned& output, const FileInfo& info) {
  return is_real_folder(info) ||
         (info.is_folder() && std::ranges::count(output.present(), output.path() + "//") > 0);
}

}  // namespace

std::string aside_folder(const std::string& store) { return path_in(store, "aside"); }

void list_present(const Disk& disk, Planned& output) {
  output.clear_present();
  const auto info = disk.stat(output.path());
  if (!info) return;
  const FileState* const own = recorded_state(output, output.path());
  if (!info->is_folder() || (info->is_link && own != nullptr && own->kind() == FileState::LINK))
    return output.add_present(output.path());
  output.add_present(output.path() + (info->is_link ? "//" : "/"));
  for (const FoundFile& file : walk(disk, output.path(), FolderLinks::stop_at))
    output.add_present(file.path + (is_real_folder(file.info) ? "/" : ""));
}

std::vector<FoundFile> OutputBackup::files_at(const Planned& output) const {
  const auto info = disk_->stat(output.path());
  if (!info) return {};
  // An output that lies inside another is handled on its own.
  const auto is_output = [&](const std::string& path) {
    return std::ranges::any_of(plan_.outputs(), [&](const Planned& other) { return other.path() == path; });
  };
  std::vector<FoundFile> found = is_folder_output(output, *info)
                                     ? walk(*disk_, output.path(), FolderLinks::stop_at, is_output)
                                     : std::vector<FoundFile>();
  found.insert(found.begin(), {output.path(), *info});
  found.front().info.is_link &= !is_folder_output(output, *info);
  return found;
}

FileState::Origin OutputBackup::origin_of(const Planned& output, const FoundFile& file) const {
  const FileState* const own = output.mode() == Planned::UPDATE ? nullptr : recorded_state(output, file.path);
  if (own == nullptr) return FileState::USER;
  const bool is_edited = own->origin() == FileState::TASK && !digests_->is_unchanged(*own, file.info);
  return is_edited ? FileState::MIXED : own->origin();
}

std::vector<std::string> OutputBackup::asides_of(int index) const {
  const std::string name = fmt::format("{}-{}", plan_.attempt(), index);
  std::vector<std::string> places{path_in(aside_folder(store_), name)};
  for (const std::string& outer : outer_stores_for(plan_.outputs(index).path()))
    places.push_back(path_in(outer, "aside-" + name));
  return places;
}

void OutputBackup::move_one_aside(int index, const FoundFile& file) {
  const Planned& output = plan_.outputs(index);
  const FileState::Origin origin = origin_of(output, file);
  const bool is_device = file.info.kind == FileInfo::Kind::other && !file.info.is_link;
  const bool is_users_in_folder =
      origin == FileState::USER && (file.path != output.path() || is_real_folder(file.info));
  if (output.mode() != Planned::REPLACE || is_users_in_folder || is_device || is_real_folder(file.info)) {
    const bool is_emptied = output.mode() == Planned::REPLACE && origin != FileState::USER && !is_device;
    if (!is_emptied || !disk_->remove(file.path)) unmoved_[file.path] = {file.info, origin};
    return;
  }
  // A single file moves to `place`, and the files of a folder go under `place`.d.
  const std::string inner = file.path == output.path() ? "" : ".d" + file.path.substr(output.path().size());
  for (const std::string& place : asides_of(index)) {
    if (disk_->move(file.path, place + inner))
      return moved_.push_back({file.path, place + inner, output.path(), origin});
  }
  throw std::system_error(std::make_error_code(std::errc::cross_device_link),
                          "cannot move '" + file.path + "' aside");
}

void OutputBackup::move_aside() {
  for (Planned& output : *plan_.mutable_outputs()) list_present(*disk_, output);
  began_ = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  for (int index = 0; index < plan_.outputs_size(); ++index) {
    if (plan_.outputs(index).present().empty()) continue;
    const std::vector<FoundFile> found = files_at(plan_.outputs(index));
    // In reverse order a folder comes after its contents, so by then it holds only the user's files.
    for (const FoundFile& file : std::views::reverse(found)) move_one_aside(index, file);
  }
}

files::Output OutputBackup::observe(const Planned& output, std::int64_t budget) const {
  std::vector<FoundFile> found = files_at(output);
  files::Output observed;
  observed.set_path(output.path());
  observed.set_is_folder(!found.empty() && found.front().info.is_folder());
  std::erase_if(found, [&](const FoundFile& file) {
    const auto before = unmoved_.find(file.path);
    return before != unmoved_.end() && before->second.second == FileState::USER && observed.is_folder() &&
           file.info.is_unwritten_since(before->second.first);
  });
  std::ranges::sort(found, {}, &FoundFile::path);
  // When the coordinator cleans up after a lost attempt, only the plan says what was there before.
  const std::set<std::string_view> present(output.present().begin(),
                                           began_ ? output.present().begin() : output.present().end());
  for (FileState& file : digests_->states_of(found, budget)) {
    if (const auto before = unmoved_.find(file.path()); before != unmoved_.end())
      file.set_origin(before->second.second);
    if (!began_) file.set_origin(FileState::MIXED);
    const FileState* const earlier = recorded_state(output, file.path());
    file.set_is_first_of_name(
        file.path() != output.path() &&
        (earlier == nullptr || (earlier->is_first_of_name() && unmoved_.contains(file.path()) &&
                                earlier->modified() == file.modified())));
    const bool was_users =
        earlier == nullptr && (present.contains(file.path()) || present.contains(file.path() + "/"));
    if (was_users || output.mode() == Planned::UPDATE) file.set_origin(FileState::USER);
    observed.set_version(observed.version() + share_of(file));
    *observed.add_files() = std::move(file);
  }
  return observed;
}

void OutputBackup::remove_asides(int index) {
  const std::vector<std::string> places = asides_of(index);
  for (const std::string& place : places) {
    remove_empty_folders(*disk_, place + ".d");
    if (place != places.front()) disk_->remove(std::string(parent_of(place)));
  }
}

const FileState* OutputBackup::recorded_state_of(const Moved& old) const {
  return recorded_state(
      *std::ranges::find(plan_.outputs(), old.output, [](const Planned& any) { return any.path(); }),
      old.path);
}

bool OutputBackup::can_delete(const Moved& old, const files::Observed& observed) const {
  if (old.origin != FileState::TASK) return false;
  if (old.path == old.output) return true;
  const auto output =
      std::ranges::find(observed.outputs(), old.output, [](const files::Output& any) { return any.path(); });
  const FileState* const before = recorded_state_of(old);
  const FileState* const now = find_state(output->files(), old.path);
  if (before == nullptr || now == nullptr) return false;
  return !before->is_first_of_name() || before->kind() != FileState::FILE ||
         before->digest() == now->digest();
}

void OutputBackup::dispose_of_moved(bool has_succeeded, files::Observed& observed) {
  if (moved_.empty()) return;
  KeptFiles kept(*disk_, store_, plan_.task(), plan_.attempt());
  bool has_folders = false;
  for (const Moved& old : moved_) {
    has_folders |= old.path != old.output || !is_within(old.aside, store_);
    const bool is_replaced = old.path == old.output || disk_->stat(old.path);
    if (old.origin == FileState::ACCEPTED && !is_replaced) {
      disk_->move(old.aside, old.path);
    } else if (!has_succeeded) {
      files::Displaced& displaced = *observed.add_displaced();
      if (const FileState* const own = recorded_state_of(old)) *displaced.mutable_state() = *own;
      displaced.mutable_state()->set_path(old.path);
      displaced.mutable_state()->set_origin(old.origin);
      displaced.set_place(kept.keep(old.aside, old.path, old.output));
      displaced.set_is_replaced(can_delete(old, observed));
    } else if (!can_delete(old, observed)) {
      kept.keep(old.aside, old.path, old.output);
    } else {
      disk_->remove(old.aside);
    }
  }
  for (int index = 0; has_folders && index < plan_.outputs_size(); ++index) remove_asides(index);
  const bool is_worth_telling =
      has_succeeded || !std::ranges::all_of(observed.displaced(), &files::Displaced::is_replaced);
  if (const std::string where = kept.description(); !where.empty() && is_worth_telling)
    notes_.push_back("the earlier " + where +
                     (has_succeeded || observed.has_checkpoint()
                          ? ""
                          : "; if the loop fails, its unfinished files take that place instead"));
}

void OutputBackup::keep_new(files::Observed& observed) {
  for (const Planned& output : plan_.outputs())
    *observed.add_outputs() = observe(output, FileDigests::kMostBytesRead);
  dispose_of_moved(true, observed);
}

void OutputBackup::keep_iteration(files::Observed& observed) {
  // The files are only sampled, because the next iteration will change them anyway.
  for (const Planned& output : plan_.outputs()) *observed.add_outputs() = observe(output, 0);
  dispose_of_moved(false, observed);
}

std::map<std::string, std::string> OutputBackup::find_asides(int index) const {
  const std::string& path = plan_.outputs(index).path();
  std::map<std::string, std::string> asides;
  for (const std::string& place : asides_of(index)) {
    if (disk_->stat(place)) asides[path] = place;
    for (const FoundFile& file : walk(*disk_, place + ".d", FolderLinks::stop_at)) {
      if (!is_real_folder(file.info)) asides[path + file.path.substr(place.size() + 2)] = file.path;
    }
  }
  return asides;
}

void OutputBackup::keep_lost_iteration(files::Observed& observed) {
  for (int index = 0; index < plan_.outputs_size(); ++index) {
    Planned& output = *plan_.mutable_outputs(index);
    const std::map<std::string, std::string> asides = find_asides(index);
    for (const auto& [path, aside] : asides) {
      const FileState* const own = recorded_state(output, path);
      const FileState::Origin origin = own == nullptr ? FileState::USER : own->origin();
      // Only the lost node knew whether the user had edited the file.
      moved_.push_back({path, aside, output.path(), origin == FileState::TASK ? FileState::MIXED : origin});
    }
    // What is at those paths now is the attempt's.
    auto& present = *output.mutable_present();
    present.erase(std::remove_if(present.begin(), present.end(),
                                 [&](const std::string& path) { return asides.contains(path); }),
                  present.end());
  }
  keep_iteration(observed);
}

void OutputBackup::put_one_back(int index, KeptFiles& written) {
  const Planned& output = plan_.outputs(index);
  const std::map<std::string, std::string> asides = find_asides(index);
  const std::set<std::string_view> present(output.present().begin(), output.present().end());
  std::string moved_whole;
  std::vector<FoundFile> found = files_at(output);
  // In this order, a folder's contents come straight after it.
  std::ranges::sort(found, {}, [](const FoundFile& file) { return file.path + '/'; });
  for (const FoundFile& file : found) {
    if (!moved_whole.empty() && is_within(file.path, moved_whole)) continue;
    const bool was_there = is_real_folder(file.info)
                               ? present.contains(file.path + "/") || present.contains(file.path + "//")
                               : present.contains(file.path);
    if (was_there && !asides.contains(file.path)) continue;
    moved_whole = file.path;
    if (!remove_empty_folders(*disk_, file.path)) written.keep(file.path, file.path, output.path());
  }

  for (const std::string& path : output.present()) {
    if (path.ends_with('/') && !path.ends_with("//")) disk_->make_folder(path.substr(0, path.size() - 1));
  }
  for (const auto& [path, aside] : asides) disk_->move(aside, path);
  remove_asides(index);
}

void OutputBackup::put_back(KeptFiles::Kind kind, files::Observed& observed) {
  // A file that is older than the attempt was moved there, and may be the only copy.
  constexpr std::int64_t kCoarseClock = 20'000'000;
  const auto was_moved_in = [&](const FoundFile& file) {
    return file.info.is_file() && !unmoved_.contains(file.path) &&
           file.info.modified < began_.value_or(0) - kCoarseClock;
  };
  for (const Planned& output : plan_.outputs()) {
    if (std::ranges::any_of(files_at(output), was_moved_in)) kind = KeptFiles::Kind::lasting;
  }

  KeptFiles written(*disk_, store_, plan_.task(), plan_.attempt(), kind);
  // Outer folders go first, because a new folder is moved as a whole.
  std::vector<int> order(plan_.outputs_size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return plan_.outputs(index).path().size(); });
  for (const int index : order) {
    const Planned& output = plan_.outputs(index);
    if (output.mode() == Planned::REPLACE) put_one_back(index, written);
    if (output.mode() == Planned::CONTINUE) *observed.add_outputs() = observe(output, 0);
  }
  written.remove_oldest();
  if (const std::string where = written.description(); !where.empty())
    notes_.push_back("its unfinished " + where);
  const auto users = std::ranges::find(moved_, FileState::USER, &Moved::origin);
  if (users != moved_.end())
    notes_.push_back(
        fmt::format("'{}' was moved out of its way and is back; if the task is meant to change that "
                    "file, name it under 'updates'",
                    users->path));
}

}  // namespace weft
