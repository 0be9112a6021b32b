#include "runtime/capture/change_review.hpp"

#include <algorithm>
#include <array>

#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "runtime/disk/real_disk.hpp"

namespace weft::capture {
namespace {

using Use = NamedPath::Use;

/// This is the `made` of a file that is neither a job's nor an input, such as the run's own log.
constexpr double kNotByJob = 1;

bool is_editors(const std::string& path) {
  return matches_pattern("{*~,.*.sw?,#*#,.#*,.nfs*,.DS_Store}", os::Path(path).filename(),
                         {.takes_hidden = true});
}

bool is_own_stream(const SeenFile& file) {
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int stream) {
    struct stat own{};
    struct stat other{};
    return fstat(stream, &own) == 0 && own.st_ino == file.inode() && stat(file.path().c_str(), &other) == 0 &&
           own.st_dev == other.st_dev;
  });
}

bool is_named_like_log(const SeenFile& file) {
  return matches_pattern("{*.log,nohup.out,slurm-*.out}", os::Path(file.path()).filename());
}

/// What weft prints may reach a file through a program such as tee. A job's own log has no such line.
bool is_log_of_run(const SeenFile& file) {
  constexpr std::size_t kStart = 1U << 16U;
  return is_own_stream(file) ||
         (is_named_like_log(file) && file.size() > 0 &&
          RealDisk("/").read(file.path(), kStart).value_or("").find(", predicted makespan ") !=
              std::string::npos);
}

/// What the pipeline's own script runs may write any job's input.
std::set<std::string> scripts_only_of_jobs(const std::vector<PastGroup>& groups) {
  std::set<std::string> scripts;
  for (const PastGroup& past : groups) {
    if (past.group->submission().kind().is_script()) continue;
    scripts.insert(past.mentions.scripts().begin(), past.mentions.scripts().end());
  }
  for (const PastGroup& past : groups) {
    if (!past.group->submission().kind().is_script()) continue;
    for (const std::string& script : past.mentions.run_directly()) scripts.erase(script);
  }
  return scripts;
}

}  // namespace

ChangeReview::ChangeReview(const Look& before, const FolderState& now, const std::vector<PastGroup>& groups,
                           const HasSameContent& has_same_content)
    : before_(&before), now_(&now), groups_(&groups), scripts_of_jobs_(scripts_only_of_jobs(groups)) {
  std::map<std::string_view, const SeenFile*> unmatched;
  for (const SeenFile& file : before.files()) unmatched[file.path()] = &file;
  for (const auto& [path, file] : now.files()) {
    const auto entry = unmatched.extract(path);
    const SeenFile* const was = entry.empty() ? nullptr : entry.mapped();
    if (was != nullptr && (is_unchanged(*was, file) || has_same_content(path))) {
      if (was->made() > 0) made_[path] = was->made();
    } else {
      before.is_at_start() ? review_while_running(was, file) : review_while_stopped(was, &file);
    }
  }
  // Pipelines begin by removing old results.
  if (before.is_at_start()) return;
  for (const auto& [path, was] : unmatched) review_while_stopped(was, nullptr);
}

double ChangeReview::time_made(const std::string& path) const {
  const auto found = made_.find(path);
  return found == made_.end() ? 0 : found->second;
}

bool ChangeReview::may_be_pipelines_write(const SeenFile& file) const {
  return std::ranges::any_of(*groups_, [&](const PastGroup& past) {
    const bool was_running = std::ranges::any_of(past.group->places, [&](std::size_t place) {
      const Progress& job = past.jobs->jobs()[place].progress;
      return job.starts() > 0 && job.start() <= file.changed() + kClockSlack &&
             (!has_ended(job) || file.changed() <= job.end() + kClockSlack);
    });
    if (!was_running) return false;
    if (!past.group->submission().kind().is_script()) return past.mentions.may_write(file.path());
    // The script mentions all that its jobs do.
    return std::ranges::any_of(past.mentions.paths(), [&](const JobMentions::Path& path) {
      return (path.use == Use::written || path.use == Use::appended) && path.covers(file.path());
    });
  });
}

void ChangeReview::review_while_running(const SeenFile* was, const SeenFile& file) {
  const double start = before_->time();
  written_[file.path()] = file.changed();
  if (was != nullptr && was->made() > 0) return void(made_[file.path()] = was->made());
  // The last look did not cover the folders that jobs have named since.
  if (was == nullptr && (file.born() > 0 ? file.born() : file.changed()) >= start - kClockSlack)
    return void(made_[file.path()] = file.born() > 0 ? file.born() : start);
  if (was == nullptr && file.changed() < start - kClockSlack) return;
  if (scripts_of_jobs_.contains(file.path())) return changed_scripts_.push_back(file.path());
  if (is_editors(file.path()) || is_log_of_run(file)) {
    made_[file.path()] = kNotByJob;
  } else if ((!started_before_ || started_before_->time < file.changed() + kClockSlack) &&
             !may_be_pipelines_write(file)) {
    started_before_ = Reach{file.changed() + kClockSlack, file.path()};
  }
}

void ChangeReview::review_while_stopped(const SeenFile* was, const SeenFile* file) {
  const SeenFile& any = file != nullptr ? *file : *was;
  const double made = was != nullptr ? was->made() : 0;
  if (made > 0) made_[any.path()] = made;
  if (is_editors(any.path()) || made == kNotByJob ||
      (was == nullptr && (is_own_stream(any) || is_named_like_log(any))))
    return changed_outputs_.push_back(any.path());
  if (made == 0 && scripts_of_jobs_.contains(any.path())) return changed_scripts_.push_back(any.path());
  // A job that had ended before the file was made has neither read nor written it.
  if (!ended_after_ || ended_after_->time > made - kClockSlack)
    ended_after_ = Reach{made - kClockSlack, any.path()};
  if (made > 0) changed_outputs_.push_back(any.path());
}

const std::string* ChangeReview::file_changed_since(const JobMentions::Path& path,
                                                    const Progress& job) const {
  if (!path.is_known || path.use == Use::appended || path.use == Use::removed) return nullptr;
  const double since =
      (path.use == Use::read || path.use == Use::run ? job.start() : job.end()) + kClockSlack;
  const std::string prefix = path.rest.empty() ? path.start : path_in(path.start, fixed_start_of(path.rest));
  for (auto entry = written_.lower_bound(prefix); entry != written_.end() && entry->first.starts_with(prefix);
       ++entry) {
    if (entry->second > since && path.covers(entry->first)) return &entry->first;
    if (path.rest.empty()) break;
  }
  return nullptr;
}

const std::string* ChangeReview::change_that_touches(const JobMentions& mentions, const Progress& job) const {
  if (started_before_ && job.start() < started_before_->time) return &started_before_->path;
  if (ended_after_ && job.end() > ended_after_->time) return &ended_after_->path;
  for (const std::string& script : changed_scripts_) {
    if (mentions.may_mean(script)) return &script;
  }
  for (const std::string& file : changed_outputs_) {
    if (mentions.names(file)) return &file;
  }
  if (!before_->is_at_start()) return nullptr;
  // While a pipeline runs, only a job's own words tell its files from those of other jobs.
  const bool may_tidy = std::ranges::any_of(std::array{"rm", "mv", "gzip", "bgzip"},
                                            [&](const char* word) { return mentions.has_words(word); });
  for (const JobMentions::Path& path : mentions.paths()) {
    if (const std::string* const file = file_changed_since(path, job)) return file;
    if (path.use == Use::written && path.rest.empty() && !path.start.empty() && !may_tidy &&
        now_->find(path.start) == nullptr && !see_file(path.start))
      return &path.start;
  }
  return nullptr;
}

}  // namespace weft::capture
