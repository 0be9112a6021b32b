#include "weft/simulator/prediction.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "planner/engine/elastic/elastic_planning.hpp"
#include "planner/schedulers/lower_bound.hpp"
#include "planner/search/assignment.hpp"
#include "planner/simulator/job_prediction.hpp"
#include "planner/simulator/shared_link_planning.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft {
namespace {

constexpr double kNinetiethPercentile = 1.2816;

/// The mean over the tasks, each weighted by its length.
double shared_spread_in(const Costs& costs, const Plan& plan) {
  double shared = 0;
  Seconds total{0};
  for (const TaskId task : costs.tasks()) {
    const Seconds length = plan.schedule[task].end - plan.schedule[task].start;
    const Estimate& estimate = costs.workflow().step_of(task).estimate;
    const double of_node =
        estimate.learned ? estimate.learned->spread_on(costs.platform().nodes[plan.schedule[task].node]) : 0;
    shared += std::hypot(estimate.shared_spread(), of_node) * length.count();
    total += length;
  }
  return shared / total.count();
}

/// An error that all tasks of a step share carries over to the makespan in full. Each task's own errors
/// mostly cancel, but waiting for many tasks means waiting for the slowest. Simulations with noise show by
/// how much.
MakespanRange range_of(const Costs& costs, const Plan& plan, Policy policy) {
  constexpr int kRehearsals = 8;
  constexpr std::size_t kMostTasks = 2000;
  constexpr double kDominantShare = 1;

  const double shared = shared_spread_in(costs, plan);

  double mean = 0;
  double mean_square = 0;
  for (int seed = 0; seed < kRehearsals && costs.task_count() <= kMostTasks && shared < kDominantShare;
       ++seed) {
    const SimulationOptions noisy{
        policy, {.noise = std::nullopt, .seed = static_cast<std::uint64_t>(seed)}, false};
    const double log = std::log(simulate(costs, plan, noisy).makespan / plan.makespan);
    mean += log / kRehearsals;
    mean_square += log * log / kRehearsals;
  }
  const double reach = kNinetiethPercentile * std::sqrt((shared * shared) + mean_square - (mean * mean));
  return {plan.makespan * std::exp(std::min(mean - reach, 0.0)),
          plan.makespan * std::exp(std::max(mean + reach, 0.0))};
}

/// Widens the range to cover the shortest and the longest scenario of the workflow's branches and loops.
void widen_by_scenarios(const Costs& costs, const Plan& plan, Policy policy, MakespanRange& range) {
  std::size_t scenarios = 0;
  for (const Step& step : costs.workflow().steps)
    scenarios = std::max(scenarios, step.estimate.scenarios.size());
  double least = 1;
  double most = 1;
  for (std::size_t scenario = 1; scenario < scenarios; ++scenario) {
    const double ratio =
        simulate(costs, plan, {policy, {.scenario = scenario}, false}).makespan / plan.makespan;
    least = std::min(least, ratio);
    most = std::max(most, ratio);
  }
  range = {range.low * least, range.high * most};
}

std::string basis_in_words(const Workflow& workflow) {
  std::array<std::size_t, 3> counts{};
  int runs = 0;
  for (const Task& task : workflow.tasks) {
    const Estimate& estimate = workflow.steps[task.step].estimate;
    ++counts.at(static_cast<std::size_t>(estimate.basis()));
    if (estimate.learned) runs = std::max(runs, estimate.learned->runs);
  }
  const std::array<std::string, 3> words{"a guess", "the workflow's estimates", counted(runs, "earlier run")};
  std::vector<std::string> parts;
  for (std::size_t basis = counts.size(); basis-- > 0;) {
    if (counts.at(basis) == workflow.tasks.size()) return words.at(basis);
    if (counts.at(basis) > 0)
      parts.push_back(fmt::format("{} for {}", words.at(basis), counted(counts.at(basis), "task")));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Plan predict(const Costs& costs, const PlanOptions& options) {
  if (costs.model() == CostModel::classic) return make_plan(costs, options);

  const Policy policy = policy_for(options.algorithm);
  Plan plan = plan_with_shared_links(costs, options);
  plan.lower_bound = std::min(plan.lower_bound, plan.makespan);
  plan.critical_path = critical_path_of(plan.schedule, costs);
  widen_by_scenarios(costs, plan, policy, plan.range.emplace(range_of(costs, plan, policy)));
  plan.basis = basis_in_words(costs.workflow());
  return plan;
}

JobPrediction predict_with_jobs(const Costs& costs, const JobKinds& kinds) {
  // Slurm's own estimate of a wait is often this many times too long or too short.
  constexpr double kWaitError = 3;
  const auto makespan_with_waits = [&](double factor) {
    JobKinds other = kinds;
    for (JobKind& kind : other.kinds) kind.wait *= factor;
    return engine::plan_with_jobs(costs, other).makespan;
  };
  engine::ReplanResult planned = engine::plan_with_jobs(costs, kinds);
  Plan plan{.algorithm = std::string(kElasticAlgorithm),
            .schedule = std::move(planned.schedule),
            .makespan = planned.makespan,
            .lower_bound = std::min(makespan_lower_bound(costs), planned.makespan),
            .caveats = costs.caveats(),
            .order = std::move(planned.order),
            .basis = basis_in_words(costs.workflow()) + " and the expected waits in the queue"};
  const double reach = std::exp(kNinetiethPercentile * shared_spread_in(costs, plan));
  plan.range = {sooner(makespan_with_waits(1 / kWaitError), plan.makespan) / reach,
                later(makespan_with_waits(kWaitError), plan.makespan) * reach};
  double cost = 0;
  const auto pay = [&](NodeId id, const Resources& part, Seconds time) {
    const Node& node = costs.platform().nodes[id];
    return node.price_per_hour(part) * node.billing.hours_for(time);
  };
  for (const NodeId own : IdRange<NodeId>(kinds.own_nodes))
    cost += pay(own, costs.platform().nodes[own].capacity, plan.makespan);
  for (const engine::PlannedJob& job : planned.jobs)
    cost += pay(job.node, job.each, job.end - job.start) * kinds.kinds[job.kind].nodes;
  if (costs.platform().has_prices()) plan.plan_cost.emplace().score = {plan.makespan, cost};
  return {std::move(plan), std::move(planned.jobs)};
}

}  // namespace weft
