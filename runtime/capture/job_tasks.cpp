#include "runtime/capture/job_tasks.hpp"

namespace weft::capture {
namespace {

/// A term gives edges only if the job certainly waits for the end of the jobs that it names.
void add_waits_of(const CapturedJobs& jobs, const CapturedJobs::Group& group,
                  const std::vector<TaskId>& tasks, JobWiring& wiring) {
  const auto tasks_at = [&](CapturedJobs::Places places) {
    return std::span(tasks).subspan(places.front(), places.size());
  };
  std::vector<TaskId> parents;
  for (const Dependency::Term& term : group.dependency.terms) {
    const CapturedJobs::Places places = jobs.find(term.job);
    if (places.empty() || places.front() > group.places.front() || term.type == Dependency::Type::after ||
        group.dependency.takes_any)
      continue;
    if (term.type != Dependency::Type::aftercorr || !group.is_array() || places.size() == 1) {
      std::ranges::copy(tasks_at(places), std::back_inserter(parents));
      continue;
    }
    for (const std::size_t place : group.places) {
      if (const auto member = CapturedJobs::member_of(jobs.group_at(places.front()), jobs.index_at(place));
          !member.empty())
        wiring.add_waits(tasks_at(member), tasks_at({place, place + 1}));
    }
  }
  wiring.add_waits(parents, tasks_at(group.places));
}

}  // namespace

void add_tasks(const CapturedJobs& jobs, TaskId driver, JobWiring& wiring, std::vector<TaskId>& tasks) {
  while (tasks.size() < jobs.jobs().size()) {
    const CapturedJobs::Group& group = jobs.group_at(tasks.size());
    // The record of results knows a task by its variables.
    for (const std::size_t place : group.places)
      tasks.push_back(wiring.add(driver, group.submission().kind(), jobs.name_at(place),
                                 {{"WEFT_CAPTURED_JOB", std::to_string(jobs.jobs()[place].id)}}));
    add_waits_of(jobs, group, tasks, wiring);
  }
}

TaskState task_state_of(const Progress& job) {
  if (job.state() == COMPLETED) return TaskState::succeeded;
  if (job.state() != CANCELLED) return TaskState::failed;
  return job.starts() == 0 ? TaskState::skipped : TaskState::cancelled;
}

std::map<TaskId, TaskState> restore_jobs(const CaptureLog& log, Workflow& whole, const Admit& admit,
                                         const std::function<bool(TaskId, const CapturedJobs&)>& counts) {
  std::map<TaskId, TaskState> ended;
  std::optional<JobWiring> wiring;
  for (const TaskId driver : whole.drivers()) {
    const CapturedJobs* const jobs = log.latest_of(whole.tasks[driver].name);
    if (jobs == nullptr || !counts(driver, *jobs)) continue;
    std::vector<TaskId> tasks;
    add_tasks(*jobs, driver, wiring ? *wiring : wiring.emplace(whole, admit), tasks);
    for (std::size_t place = 0; place < tasks.size(); ++place) {
      if (const Progress& job = jobs->jobs()[place].progress; has_ended(job))
        ended[tasks[place]] = task_state_of(job);
    }
  }
  if (wiring) std::move(*wiring).finish();
  return ended;
}

}  // namespace weft::capture
