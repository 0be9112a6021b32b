#include "runtime/coordinator/drivers/job_views.hpp"

#include <fmt/format.h>

#include "base/os/stopwatch.hpp"

namespace weft {
namespace {

using capture::Dependency;
using capture::JobWaits;

std::string dependency_left(const capture::CapturedJobs& jobs, const JobWaits& waits, std::size_t place,
                            double now) {
  const Dependency& dependency = jobs.group_at(place).dependency;
  std::vector<std::string> left;
  for (const Dependency::Term& term : dependency.terms) {
    const JobWaits::TermState state = waits.state_of(term, place, now);
    if (state == JobWaits::TermState::is_met && dependency.takes_any) return {};
    if (state == JobWaits::TermState::is_met) continue;
    std::string& text = left.emplace_back(to_text(term.type));
    if (term.type != Dependency::Type::singleton) text += ':' + to_text(term.job);
    if (jobs.find(term.job).size() > 1) text += "_*";
    if (term.minutes > 0) text += fmt::format("+{}", term.minutes);
    text += state == JobWaits::TermState::waits ? "(unfulfilled)" : "(failed)";
  }
  return fmt::to_string(fmt::join(left, dependency.takes_any ? "?" : ","));
}

const char* reason_to_wait(JobWaits::Wait wait) {
  switch (wait) {
    case JobWaits::Wait::held:
      return "JobHeldUser";
    case JobWaits::Wait::begin_time:
      return "BeginTime";
    case JobWaits::Wait::dependency:
      return "Dependency";
    case JobWaits::Wait::never:
      return "DependencyNeverSatisfied";
    case JobWaits::Wait::none:
      break;
  }
  return "Resources";
}

const char* reason_for_end(const capture::Progress& job) {
  if (job.state() == capture::FAILED) return job.signal() != 0 ? "JobLaunchFailure" : "NonZeroExitCode";
  if (job.state() == capture::TIMEOUT) return "TimeLimit";
  return job.state() == capture::OUT_OF_MEMORY ? "OutOfMemory" : "None";
}

}  // namespace

capture::JobView view_of(const capture::CapturedJobs& jobs, JobWaits& waits, std::size_t place,
                         const Step& step) {
  const capture::CapturedJobs::Group& group = jobs.group_at(place);
  const capture::Submission& submission = group.submission();
  const double now = os::unix_now().count();
  capture::JobView view;
  view.set_id(jobs.jobs()[place].id);
  if (group.is_array()) {
    view.set_array(group.record.id());
    view.set_index(jobs.index_at(place));
  }
  *view.mutable_progress() = jobs.jobs()[place].progress;
  view.set_submitted(group.record.time());
  view.set_name(submission.name());
  view.set_comment(submission.comment());
  view.set_path(submission.path());
  view.set_folder(submission.folder());
  view.set_output(submission.output());
  view.set_errors(submission.errors());
  view.set_partition(submission.partition());
  view.set_account(submission.account());
  view.set_qos(submission.qos());
  view.set_most_at_once(submission.kind().most_at_once());
  view.set_is_srun(submission.is_srun());
  const bool is_pending = view.progress().state() == capture::PENDING;
  if (is_pending) view.set_dependency(dependency_left(jobs, waits, place, now));
  view.set_reason(is_pending ? reason_to_wait(waits.wait_of(place, now, true))
                             : reason_for_end(view.progress()));
  view.set_nodes(step.nodes);
  view.set_cpus(step.nodes * step.needs.cores);
  view.set_ranks(step.batch->ranks);
  view.set_memory_bytes(step.needs.memory.count);
  view.set_time_limit(step.timeout.value_or(Seconds{0}).count());
  return view;
}

}  // namespace weft
