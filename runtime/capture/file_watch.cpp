#include "runtime/capture/file_watch.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "base/os/stopwatch.hpp"
#include "base/paths.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/disk/real_disk.hpp"
#include "runtime/journal/framing.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

constexpr std::string_view kHeaderOfLook = "weft captured files 1\n";
constexpr Seconds kLongestLook{10};
constexpr std::int64_t kLargestDigested = 1 << 20;

/// A job that runs again keeps its id.
std::uint64_t key_of_run(const CapturedJobs::Job& job) {
  return hash_pair(job.id, std::bit_cast<std::uint64_t>(job.progress.start()));
}

bool has_completed_job(const PastGroup& past) {
  return past.group->completed > 0 && !past.group->submission().kind().is_script();
}

std::vector<std::string> files_named_by(const JobMentions& mentions) {
  std::vector<std::string> files;
  for (const JobMentions::Path& path : mentions.paths()) {
    if (path.rest.empty() && !path.start.empty() && path.use != NamedPath::Use::appended)
      files.push_back(path.start);
  }
  return files;
}

}  // namespace

FileWatch::FileWatch(const CaptureLog& log, Scope scope, os::Path file, std::uint64_t round)
    : log_(&log),
      scope_(std::move(scope)),
      file_(std::move(file)),
      round_(round),
      start_time_(os::unix_now().count()),
      roots_{scope_.workflow_folder} {}

std::optional<Look> FileWatch::load() const {
  if (!os::exists_after_refresh(file_)) return std::nullopt;
  // A damaged file counts as a look that has seen nothing.
  Look look;
  try {
    journal::read_frames(
        os::read_file(file_),
        [&](std::string_view frame) {
          if (!look.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) look.Clear();
        },
        kHeaderOfLook);
  } catch (const InputError&) {
    look.Clear();
  }
  return look;
}

void FileWatch::store(const Look& look) const {
  std::string bytes(kHeaderOfLook);
  journal::append_frame(bytes, look.SerializeAsString());
  // It names files in folders that others may not be able to list.
  replace_private_file(file_, bytes);
}

std::optional<std::vector<PastGroup>> FileWatch::read_groups(Seconds longest) const {
  const os::Stopwatch reading;
  std::vector<PastGroup> groups;
  JobMentions::WordsOfFiles words;
  for (const std::string& driver : log_->drivers()) {
    const std::deque<CapturedJobs>& starts = log_->starts_of(driver);
    for (const CapturedJobs* const jobs : resumable_starts(starts, starts.size())) {
      for (const CapturedJobs::Group& group : jobs->groups()) {
        if (reading.elapsed() > longest) return std::nullopt;
        groups.push_back({jobs, &group, JobMentions(*log_, group, scope_.workflow_folder, words)});
      }
    }
  }
  return groups;
}

void FileWatch::add_roots(const std::vector<PastGroup>& groups) {
  const auto add = [&](const std::string& path) {
    if (!is_within(path, scope_.workflow_folder)) roots_.insert(path);
  };
  for (const PastGroup& past : groups) {
    if (past.group->completed == 0 && !past.group->submission().kind().is_script()) continue;
    add(past.mentions.folder());
    for (const JobMentions::Path& path : past.mentions.paths()) {
      if (scope_.may_add(path.start)) add(path.start);
    }
  }
}

void FileWatch::find_reusable(const Look& before, const std::vector<PastGroup>& groups,
                              const ChangeReview& review, Look& look) {
  const std::unordered_set<std::uint64_t> were_reusable(before.reusable().begin(), before.reusable().end());
  for (const PastGroup& past : groups) {
    for (const std::size_t place : past.group->places) {
      const CapturedJobs::Job& job = past.jobs->jobs()[place];
      const bool is_new = before.is_at_start() && job.progress.end() >= before.time();
      if (place == 0 || job.progress.state() != COMPLETED) continue;
      if (!is_new && !were_reusable.contains(key_of_run(job))) continue;
      if (const std::string* const file = review.change_that_touches(past.mentions, job.progress)) {
        look.set_cause(fmt::format("'{}' has changed", normal_path(scope_.workflow_folder, *file)));
      } else if (reusable_.try_emplace(key_of_run(job), files_named_by(past.mentions)).second) {
        look.add_reusable(key_of_run(job));
      }
    }
  }
}

Look FileWatch::look_after(const Look& before, Seconds longest) {
  const os::Stopwatch looking;
  Look look;
  look.set_round(round_);
  look.set_time(os::unix_now().count());
  look.set_cause(before.cause());
  reusable_.clear();
  const std::optional<std::vector<PastGroup>> groups = read_groups(longest);
  if (!groups) return look;
  roots_.insert(before.roots().begin(), before.roots().end());
  // After a stop, the files in a further folder would all seem new.
  if (before.is_at_start()) add_roots(*groups);
  const FolderState& seen = seen_.emplace(scope_, roots_, sooner(kLongestLook, longest - looking.elapsed()));
  look.set_is_whole(seen.is_whole());
  look.mutable_roots()->Add(roots_.begin(), roots_.end());

  std::optional<ChangeReview> review;
  // Without a look at its stop, nothing tells what a run has written from what the user has.
  if (seen.is_whole() && before.is_whole() && (!before.is_at_start() || before.round() == round_)) {
    find_reusable(before, *groups,
                  review.emplace(before, seen, *groups, std::bind_front(&FileWatch::has_first_content, this)),
                  look);
  } else if (std::ranges::any_of(*groups, has_completed_job)) {
    look.set_cause(seen.is_whole() ? "weft does not know how the run has left their files"
                                   : "their folders hold too many files to check");
  }
  if (!seen.is_whole()) return look;
  for (const auto& [path, file] : seen.files()) {
    SeenFile& kept = *look.add_files() = file;
    kept.set_made(review ? review->time_made(path) : 0);
  }
  return look;
}

void FileWatch::take_digests(const FolderState& start) {
  const RealDisk disk(scope_.workflow_folder);
  const os::Stopwatch reading;
  for (const auto& [key, files] : reusable_) {
    for (const std::string& path : files) {
      if (reading.elapsed() > kLongestLook) return;
      const SeenFile* const file = start.find(path);
      if (file != nullptr && !file->is_folder() && file->size() <= kLargestDigested &&
          !digests_.contains(path))
        digests_[path] = disk.digest(path, Disk::Extent::whole);
    }
  }
}

std::string FileWatch::look_at_start() {
  Look before = load().value_or(Look());
  const auto has_begun_then = [&](const std::string& driver) {
    return log_->latest_of(driver)->round() == before.round();
  };
  // A run that has ended before any script began has left the files as it found them.
  if (std::ranges::none_of(log_->drivers(), has_begun_then)) before.set_is_at_start(false);
  Look look = look_after(before, kNever);
  std::string cause = std::exchange(*look.mutable_cause(), {});
  look.set_is_at_start(true);
  store(look);
  if (seen_) take_digests(*seen_);
  return cause;
}

void FileWatch::look_at_stop(Seconds longest) {
  // A driver in a sub-workflow was not known at the start.
  Look nothing;
  nothing.set_round(round_);
  nothing.set_time(start_time_);
  nothing.set_is_at_start(true);
  nothing.set_is_whole(true);
  const Look before = load().value_or(nothing);
  if (!before.is_whole()) return;
  if (const Look look = look_after(before, longest); look.is_whole()) store(look);
}

FolderState FileWatch::look_now() const {
  // The coordinator does nothing else meanwhile.
  return {scope_, roots_, Seconds{2}};
}

bool FileWatch::is_as_at_start(const FolderState& start, const std::string& path) const {
  const SeenFile* const was = start.find(path);
  if (was == nullptr && !is_within(path, scope_.workflow_folder)) return true;
  const std::optional<SeenFile> now = see_file(path);
  if (was == nullptr || !now) return was == nullptr && (!now || now->is_folder());
  return is_unchanged(*was, *now) || has_first_content(path);
}

bool FileWatch::has_first_content(const std::string& path) const {
  const auto digest = digests_.find(path);
  const std::optional<SeenFile> now = digest == digests_.end() ? std::nullopt : see_file(path);
  return now && now->size() <= kLargestDigested && digest->second &&
         digest->second == RealDisk(scope_.workflow_folder).digest(path, Disk::Extent::whole);
}

bool FileWatch::is_reusable(const CapturedJobs::Job& job) const {
  const auto named = reusable_.find(key_of_run(job));
  if (named == reusable_.end() || !seen_) return false;
  const FolderState& start = *seen_;
  return start.are_intact(job.progress.start(), job.progress.end()) &&
         std::ranges::all_of(named->second,
                             [&](const std::string& path) { return is_as_at_start(start, path); });
}

}  // namespace weft::capture
