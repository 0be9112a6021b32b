#include "planner/engine/elastic/elastic_planning.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "planner/engine/elastic/job_cutting.hpp"
#include "planner/engine/elastic/job_scheduler.hpp"
#include "planner/engine/replanning/snapshot.hpp"

namespace weft::engine {
namespace {

/// Larger jobs must shorten the run by this factor to be worth the wait for them.
constexpr double kWorthRenewing = 1.03;

struct JobPlan {
  Schedule schedule;
  std::vector<PlannedJob> jobs;
  Seconds makespan{0};
  /// The node-seconds of its jobs. A job's wait counts too, as it may start early.
  Seconds held{0};
  std::int64_t peak_nodes = 0;
  bool has_met_quota = false;
};

JobPlan plan_within(const JobProblem& problem, std::int64_t most_nodes, bool retires_small) {
  JobDrafts drafts(problem, most_nodes, retires_small);
  JobPlan plan{.schedule = JobScheduler(problem, drafts).run()};
  plan.jobs = cut_into_jobs(problem, drafts, plan.schedule);
  plan.makespan = later(makespan_of(plan.schedule), problem.input().now);
  plan.peak_nodes = drafts.peak_nodes();
  plan.has_met_quota = drafts.has_met_quota();
  for (const PlannedJob& job : plan.jobs) {
    const JobKind& kind = *problem.kind_at(job.kind);
    plan.held +=
        (job.end - job.start + (job.is_new ? kind.wait : Seconds{0})) * kind.share_of(job.each) * kind.nodes;
  }
  return plan;
}

/// With fewer nodes than this, some task could not run.
std::int64_t fewest_nodes_for(const JobProblem& problem) {
  std::int64_t fewest = 1;
  for (const JobKind& kind : problem.jobs().kinds()) fewest = std::max<std::int64_t>(fewest, kind.nodes);
  return fewest;
}

JobPlan best_plan(const JobProblem& problem) {
  constexpr std::size_t kManyTasks = 20'000;
  constexpr double kMostTime = 1.01;
  constexpr double kMostHeld = 0.75;
  JobPlan best = plan_within(problem, JobAmount::kAny, false);
  const auto is_small = [&](const PlannedJob& job) {
    return !job.is_new && problem.kind_at(job.kind)->share_of(job.each) < 0.5;
  };
  if (best.has_met_quota && std::ranges::any_of(best.jobs, is_small)) {
    JobPlan renewed = plan_within(problem, JobAmount::kAny, true);
    if (renewed.makespan * kWorthRenewing < best.makespan) return renewed;
  }
  // Fewer nodes leave less slack for the tasks that take longer than expected, so they must save much.
  const Seconds latest = best.makespan * kMostTime;
  const Seconds most_held = best.held * kMostHeld;
  std::int64_t too_few = fewest_nodes_for(problem) - 1;
  std::int64_t enough = best.peak_nodes;
  for (int tries = problem.order().size() > kManyTasks ? 2 : 5; tries > 0 && enough - too_few > 1; --tries) {
    const std::int64_t nodes = (too_few + enough) / 2;
    JobPlan smaller = plan_within(problem, nodes, false);
    (smaller.makespan <= latest ? enough : too_few) = nodes;
    if (smaller.makespan <= latest && smaller.held < sooner(best.held, most_held)) best = std::move(smaller);
  }
  return best;
}

/// Each new job gets the nodes of its kind that are free first.
void give_nodes(const JobTable& table, JobPlan& plan) {
  std::ranges::stable_sort(plan.jobs, {},
                           [](const PlannedJob& job) { return std::pair(job.is_new, job.start); });
  std::vector<std::set<std::pair<Seconds, NodeId>>> free_from(table.kinds().size());
  for (const JobTable::Job& job : table.jobs()) {
    if (job.state == JobTable::State::none) free_from[job.kind].emplace(-kNever, job.node);
  }
  for (PlannedJob& job : plan.jobs) {
    auto& free = free_from[job.kind];
    if (job.is_new) job.node = free.extract(free.begin()).value().second;
    free.emplace(job.end, job.node);
    std::vector<NodeId> partners = table.nodes_of(*table.job_on(job.node));
    partners.erase(partners.begin());
    for (const TaskId task : job.tasks) {
      plan.schedule[task].node = job.node;
      if (!partners.empty()) plan.schedule.partners[task] = partners;
    }
  }
}

}  // namespace

ReplanResult plan_the_rest_with_jobs(const ReplanInput& input) {
  const JobProblem problem(input);
  JobPlan plan = best_plan(problem);
  give_nodes(problem.jobs(), plan);

  std::vector<TaskId> unstarted = problem.order();
  sort_by_start(unstarted, plan.schedule);
  ReplanResult result{
      .schedule = std::move(plan.schedule), .makespan = plan.makespan, .reason = input.reason};
  std::ranges::copy_if(input.order, std::back_inserter(result.order),
                       [&](TaskId task) { return input.tasks[task].phase != ReplanInput::Phase::unstarted; });
  result.order.insert(result.order.end(), unstarted.begin(), unstarted.end());
  result.jobs = std::move(plan.jobs);
  return result;
}

ReplanResult plan_with_jobs(const Costs& costs, const JobKinds& kinds) {
  const EngineState unstarted(costs, {.schedule = Schedule(costs.task_count())}, {.further_jobs = &kinds});
  return plan_the_rest_with_jobs(snapshot_of(unstarted, Seconds{0}, {}));
}

}  // namespace weft::engine
