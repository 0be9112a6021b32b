#include "runtime/capture/repeated_jobs.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "runtime/disk/hash.hpp"

namespace weft::capture {
namespace {

double last_end_in(const CapturedJobs& jobs) {
  double last = 0;
  for (const CapturedJobs::Job& job : jobs.jobs())
    last = std::max({last, job.progress.start(), job.progress.end()});
  return last;
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_part = [&](std::size_t position) {
    return position < text.size() && std::isalnum(static_cast<unsigned char>(text[position])) != 0;
  };
  for (std::size_t found = text.find(word); found != std::string_view::npos;
       found = text.find(word, found + 1)) {
    if (!is_part(found - 1) && !is_part(found + word.size())) return true;
  }
  return false;
}

}  // namespace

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

bool RepeatedJobs::still_holds(const CapturedJobs& jobs, std::size_t place) {
  const Progress& job = jobs.jobs()[place].progress;
  const bool holds = job.state() == COMPLETED && jobs.group_at(place).record.time() < first_repeated_end_ &&
                     files_ && files_->are_intact(job.start(), job.end());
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

bool RepeatedJobs::may_read_changed_file(const CapturedJobs& jobs, const Submitted& record) {
  if (!files_) return true;
  const auto [changed, is_new] = changed_names_.try_emplace(&jobs);
  if (is_new) changed->second = files_->names_changed_after(last_end_in(jobs));
  const Submission& job = record.submission();
  const std::string words = fmt::format("{} {}", job.text(), fmt::join(job.arguments(), " "));
  return std::ranges::any_of(changed->second, [&](const std::string& name) { return has_word(words, name); });
}

void RepeatedJobs::recognise_from_earlier_start(const CapturedJobs& jobs, const CapturedJobs::Group& group,
                                                Submitted& record) {
  record.set_id(group.record.id());
  const bool is_outdated = may_read_changed_file(jobs, record);
  for (const std::size_t place : group.places) {
    if (is_outdated) note_repeat_of(jobs.jobs()[place].progress);
    // Only by running does a job submit its own jobs again.
    if (!is_outdated && still_holds(jobs, place) && !jobs.has_submitted(jobs.jobs()[place].id))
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
  for (const CapturedJobs& earlier : *starts_ | std::views::reverse | std::views::drop(1)) {
    // A pipeline that has succeeded starts again only because something has changed, and nothing tells which
    // jobs that touches.
    const auto [succeeded, is_new] = has_succeeded_.try_emplace(&earlier);
    if (is_new) succeeded->second = earlier.has_succeeded();
    if (succeeded->second) break;
    if (const CapturedJobs::Group* const group = earlier.group_with(identity))
      return recognise_from_earlier_start(earlier, *group, record);
  }
  // It has been edited.
  for (const std::size_t place : namesake != nullptr ? namesake->places : CapturedJobs::Places())
    note_repeat_of(start_before().jobs()[place].progress);
}

}  // namespace weft::capture
