#include "planner/engine/elastic/job_cutting.hpp"

#include <algorithm>
#include <map>

namespace weft::engine {
namespace {

/// Cuts the draft wherever none of its tasks runs.
std::vector<PlannedJob> busy_periods(const JobProblem& problem, const JobDrafts::Draft& draft,
                                     const Schedule& schedule) {
  const JobKind& kind = *problem.kind_at(draft.place);
  std::vector<PlannedJob> periods;
  if (!draft.is_new)
    periods.push_back(
        {draft.place, draft.node, draft.each, draft.opens, draft.opens, false, draft.is_retired});
  std::multimap<Seconds, Resources> running;
  Resources used{.cores = 0};
  for (const TaskId task : draft.tasks) {
    const Slot& slot = schedule[task];
    for (; !running.empty() && running.begin()->first <= slot.start; running.erase(running.begin()))
      used -= running.begin()->second;
    if (running.empty()) periods.push_back({.kind = draft.place, .each = used, .start = slot.start});
    used += running.emplace(slot.end, problem.demand(task, draft.node))->second;
    PlannedJob& period = periods.back();
    period.each = kind.shape_for(most_of(period.each, used));
    period.end = later(period.end, slot.end);
    period.tasks.push_back(task);
    period.is_certain |= slot.start == period.start && problem.is_certain(task);
  }
  return periods;
}

bool is_one_job(const PlannedJob& first, const PlannedJob& second, const JobProblem& problem,
                bool has_met_quota) {
  const JobKind& kind = *problem.kind_at(first.kind);
  // The second would have to be asked for in the past, or while the first still takes its quota.
  if (second.start - kind.wait < (has_met_quota ? first.end : problem.input().now)) return true;
  const Seconds together = (second.end - first.start) * kind.share_of(most_of(first.each, second.each));
  const Seconds apart = ((first.end - first.start) * kind.share_of(first.each)) +
                        ((second.end - second.start + kind.wait) * kind.share_of(second.each));
  return together <= apart;
}

std::vector<PlannedJob> joined(std::vector<PlannedJob> periods, const JobProblem& problem,
                               bool has_met_quota) {
  std::vector<PlannedJob> jobs;
  for (PlannedJob& period : periods) {
    if (jobs.empty() || !is_one_job(jobs.back(), period, problem, has_met_quota)) {
      jobs.push_back(std::move(period));
      continue;
    }
    PlannedJob& job = jobs.back();
    job.each = most_of(job.each, period.each);
    job.end = period.end;
    job.tasks.insert(job.tasks.end(), period.tasks.begin(), period.tasks.end());
  }
  return jobs;
}

}  // namespace

std::vector<PlannedJob> cut_into_jobs(const JobProblem& problem, const JobDrafts& drafts,
                                      const Schedule& schedule) {
  std::vector<PlannedJob> all;
  for (const JobDrafts::Draft& draft : drafts.all()) {
    if (problem.kind_at(draft.place) == nullptr) continue;
    std::vector<PlannedJob> jobs = busy_periods(problem, draft, schedule);
    // A short, small period between two large ones first joins the later, and only then do those two meet.
    for (int pass = 0; pass < 2; ++pass) jobs = joined(std::move(jobs), problem, drafts.has_met_quota());
    std::ranges::move(jobs, std::back_inserter(all));
  }
  return all;
}

}  // namespace weft::engine
