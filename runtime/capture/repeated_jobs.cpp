#include "runtime/capture/repeated_jobs.hpp"

#include <algorithm>
#include <array>

#include "base/os/host.hpp"
#include "runtime/disk/hash.hpp"

namespace weft::capture {

void RepeatedJobs::identify(Submitted& record, CaptureLog& log) {
  constexpr auto kOfShell = std::to_array<std::string_view>({"_", "SHLVL", "PWD", "OLDPWD", "TMPDIR"});
  Submission work = record.submission();
  std::uint64_t variables = 0;
  for (const std::string& entry : work.environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (std::ranges::count(kOfShell, name) > 0) continue;
    // The rest differs from login to login, and counts only if the job names it.
    const bool is_own = name + '=' + os::variable(name).value_or("") != entry;
    if (is_own) record.add_own_variables(log.number_of(entry));
    if (is_own || work.text().find(name) != std::string::npos) variables += hash_text(0, entry);
  }
  work.clear_environment();
  work.clear_begin();
  // A job that only gets more time or memory does the same work.
  work.clear_kind();
  for (const std::string& flag : record.submission().kind().flags()) {
    if (!flag.starts_with("--time") && !flag.starts_with("--mem") && !flag.starts_with("--partition"))
      work.mutable_kind()->add_flags(flag);
  }
  work.clear_partition();
  record.set_fingerprint(hash_text(variables, work.SerializeAsString()));
}

bool RepeatedJobs::are_files_intact(const CapturedJobs& jobs, std::size_t place) const {
  const CapturedJobs::Job& job = jobs.jobs()[place];
  if (&jobs != &starts_->back()) return files_ != nullptr && files_->is_reusable(job);
  return before_restart_ && before_restart_->are_intact(job.progress.start(), job.progress.end());
}

bool RepeatedJobs::still_holds(const CapturedJobs& jobs, std::size_t place) {
  const Progress& job = jobs.jobs()[place].progress;
  const bool holds = job.state() == COMPLETED && jobs.group_at(place).record.time() < first_repeated_end_ &&
                     are_files_intact(jobs, place);
  if (!holds) note_repeat_of(job);
  return holds;
}

void RepeatedJobs::note_repeat_of(const Progress& job) {
  if (has_ended(job) && job.starts() > 0) first_repeated_end_ = std::min(first_repeated_end_, job.end());
}

const CapturedJobs::Group* RepeatedJobs::next_namesake(const std::string& label) {
  if (starts_->size() < 2) return nullptr;
  if (namesakes_.empty()) {
    for (const CapturedJobs::Group& group : start_before().groups())
      namesakes_[group.submission().kind().label()].push_back(&group);
  }
  std::deque<const CapturedJobs::Group*>& left = namesakes_[label];
  if (left.empty()) return nullptr;
  const CapturedJobs::Group* const next = left.front();
  left.pop_front();
  return next;
}

void RepeatedJobs::recognise_from_earlier_start(const CapturedJobs& jobs, const CapturedJobs::Group& group,
                                                Submitted& record) {
  record.set_id(group.record.id());
  for (const std::size_t place : group.places) {
    // Only by running does a job submit its own jobs again.
    if (still_holds(jobs, place) && !jobs.has_submitted(jobs.jobs()[place].id))
      (*record.mutable_done_before())[static_cast<std::uint32_t>(place - group.places.front())] =
          jobs.jobs()[place].progress;
  }
}

void RepeatedJobs::recognise(Submitted& record) {
  const CapturedJobs& present = starts_->back();
  const std::uint64_t identity = present.identity_of(record);
  if (const CapturedJobs::Group* const group = present.group_with(identity)) {
    const auto serves = [&](std::size_t place) {
      return !has_ended(present.jobs()[place].progress) || still_holds(present, place);
    };
    record.set_is_repeat(std::ranges::all_of(group->places, serves));
    if (record.is_repeat()) record.set_id(group->record.id());
    return;
  }
  const CapturedJobs::Group* const namesake = next_namesake(record.submission().kind().label());
  for (const CapturedJobs* const earlier : earlier_) {
    if (const CapturedJobs::Group* const group = earlier->group_with(identity))
      return recognise_from_earlier_start(*earlier, *group, record);
  }
  // It has been edited.
  for (const std::size_t place : namesake != nullptr ? namesake->places : CapturedJobs::Places())
    note_repeat_of(start_before().jobs()[place].progress);
}

}  // namespace weft::capture
