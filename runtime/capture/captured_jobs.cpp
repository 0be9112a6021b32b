#include "runtime/capture/captured_jobs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/disk/hash.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

std::uint64_t occurrence_key(const Submitted& record) {
  return hash_pair(hash_pair(record.submitter(), record.start_of_submitter()), record.fingerprint());
}

}  // namespace

std::uint32_t CapturedJobs::index_at(std::size_t place) const {
  const Group& group = group_at(place);
  return group.submission().indices(static_cast<int>(place - group.places.front()));
}

std::string CapturedJobs::name_at(std::size_t place) const {
  const Group& group = group_at(place);
  return group.is_array() ? fmt::format("{}.{}", group.name, index_at(place)) : group.name;
}

std::optional<std::size_t> CapturedJobs::place_of(JobId id) const {
  const auto found = places_.find(id);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t CapturedJobs::require_place(JobId id) const {
  const auto place = place_of(id);
  if (!place) throw InputError(fmt::format("it names job {}, which was not submitted", id));
  return *place;
}

CapturedJobs::Places CapturedJobs::member_of(const Group& array, std::uint32_t index) {
  const auto& indices = array.submission().indices();
  const auto found = std::ranges::lower_bound(indices, index);
  const std::size_t place = array.places.front() + (found - indices.begin());
  return {place, found != indices.end() && *found == index ? place + 1 : place};
}

CapturedJobs::Places CapturedJobs::find(const JobName& name) const {
  const auto place = place_of(name.id());
  if (!place) return {};
  const Group& group = group_at(*place);
  if (name.has_index()) return member_of(group, name.index());
  return group.record.id() == name.id() ? group.places : Places(*place, *place + 1);
}

std::optional<JobId> CapturedJobs::id_for_token(std::uint64_t token) const {
  const auto found = tokens_.find(token);
  return found == tokens_.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t CapturedJobs::identity_of(const Submitted& next) const {
  const auto earlier = occurrences_.find(occurrence_key(next));
  return hash_pair(hash_pair(next.submitter(), next.fingerprint()),
                   earlier == occurrences_.end() ? 0 : earlier->second);
}

const CapturedJobs::Group* CapturedJobs::group_with(std::uint64_t identity) const {
  const auto found = identities_.find(identity);
  return found == identities_.end() ? nullptr : &groups_[found->second];
}

std::string CapturedJobs::unused_name(const std::string& label) {
  std::string name = label;
  while (!names_.try_emplace(name, 1).second) name = fmt::format("{}+{}", label, ++names_[label]);
  return name;
}

void CapturedJobs::add(Submitted record) {
  const std::uint64_t identity = identity_of(record);
  ++occurrences_[occurrence_key(record)];
  tokens_[record.token()] = record.id();
  if (record.is_repeat()) return;
  identities_[identity] = groups_.size();
  submitters_.insert(record.submitter());

  const Submission& submission = record.submission();
  const std::size_t first = jobs_.size();
  const std::uint32_t count = std::max(submission.indices_size(), 1);
  for (std::uint32_t member = 0; member < count; ++member) {
    // As in Slurm, an array's last member has the array's id.
    Job& job = jobs_.emplace_back(Job{record.id() + ((member + 1) % count), groups_.size()});
    job.progress.set_is_held(submission.is_held());
    if (record.done_before().contains(member)) job.done_before = record.done_before().at(member);
    places_[job.id] = first + member;
  }
  unended_ += count;
  Group group{.dependency = Dependency::parse(submission.dependency()),
              .places = {first, jobs_.size()},
              .name = unused_name(submission.kind().label())};
  group.record = std::move(record);
  groups_.push_back(std::move(group));
}

void CapturedJobs::change(JobId id, const Progress& progress) {
  Job& job = jobs_[require_place(id)];
  Group& group = groups_[job.group];
  const auto has_begun = [](const Progress& any) { return any.starts() > 0 || has_ended(any); };
  if (has_begun(progress) && !has_begun(job.progress)) {
    ++group.begun;
    group.last_begun = std::max({group.last_begun, progress.start(), progress.end()});
  }
  if (has_ended(progress) && !has_ended(job.progress)) {
    ++group.ended;
    --unended_;
    group.has_run |= !job.done_before || job.done_before->end() != progress.end();
    group.completed += progress.state() == COMPLETED ? 1 : 0;
  }
  job.progress = progress;
}

void CapturedJobs::redirect(JobId id, const std::string& dependency) {
  Group& group = groups_[jobs_[require_place(id)].group];
  group.dependency = Dependency::parse(dependency);
  group.record.mutable_submission()->set_dependency(dependency);
}

std::vector<std::size_t> CapturedJobs::failures() const {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < jobs_.size(); ++place) {
    const Progress& job = jobs_[place].progress;
    if (has_ended(job) && job.state() != COMPLETED && (place == 0 || !job.was_told()))
      places.push_back(place);
  }
  return places;
}

std::vector<const CapturedJobs*> resumable_starts(const std::deque<CapturedJobs>& starts, std::size_t count) {
  const auto has_run = [](const CapturedJobs::Group& group) {
    return group.has_run || group.begun > group.ended;
  };
  std::vector<const CapturedJobs*> resumable;
  // A pipeline that has succeeded starts again only because something has changed, and nothing tells which
  // jobs that touches.
  for (const CapturedJobs& start : starts | std::views::take(count) | std::views::reverse) {
    if (start.has_succeeded()) break;
    resumable.push_back(&start);
    // A job that ran then may have changed the input of one that only an earlier start got to.
    if (std::ranges::any_of(start.groups() | std::views::drop(1), has_run)) break;
  }
  return resumable;
}

}  // namespace weft::capture
