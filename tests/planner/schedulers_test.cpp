#include <fmt/core.h>
#include <gmock/gmock.h>

#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/lower_bound.hpp"
#include "planner/schedulers/ranks.hpp"
#include "tests/planner/problem_spec.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

Plan classic_plan(const std::string& workflow_yaml, const std::string& platform_yaml,
                  std::string_view algorithm) {
  const Workflow workflow = workflow_from(workflow_yaml);
  const Platform platform = platform_from(platform_yaml);
  return make_plan(Costs(workflow, platform, CostModel::classic), {std::string(algorithm)});
}

std::string fault_in_plans(const ProblemSpec& problem, CostModel model) {
  const Workflow workflow = workflow_from(problem.workflow_yaml());
  const Platform platform = platform_from(problem.platform_yaml());
  const Costs costs(workflow, platform, model);
  const Plan best = make_plan(costs, {.evaluations = 60});
  for (const std::string_view algorithm : algorithm_names()) {
    const Plan plan = make_plan(costs, {.algorithm = std::string(algorithm), .evaluations = 60});
    std::string fault =
        check_schedule(problem, plan.schedule, model == CostModel::classic, kLaunchCost.count());
    if (plan.makespan < best.makespan * (1 - 1e-9)) fault = "beats auto";
    if (plan.makespan < makespan_lower_bound(costs) * (1 - 1e-9)) fault = "beats the lower bound";
    if (!fault.empty()) return fmt::format("{}: {}", algorithm, fault);
  }
  return {};
}

TEST(Schedulers, EveryPlanIsValidUnderTheClassicModel) {
  for_random_problems([](const ProblemSpec& problem) { return fault_in_plans(problem, CostModel::classic); });
}

TEST(Schedulers, EveryPlanIsValidUnderTheRealModel) {
  for_random_problems([](const ProblemSpec& problem) { return fault_in_plans(problem, CostModel::real); });
}

TEST(Schedulers, EveryPlanIsValidWhereAllTasksNeedTheSame) {
  for_random_problems([](ProblemSpec problem) {
    for (ProblemSpec::Job& job : problem.jobs)
      job = {.work = job.work, .work_on_first = job.work_on_first, .inputs = job.inputs};
    return fault_in_plans(problem, CostModel::classic);
  });
}

TEST(Schedulers, TheCheckerCatchesEachKindOfFault) {
  ProblemSpec problem{.jobs = {{.work = 2}, {.work = 2, .inputs = {{.writer = 0, .bytes = 3}}}, {.work = 2}},
                      .machines = {{}, {}}};
  const auto check = [&](std::uint32_t node, double start, double end) {
    Schedule schedule;
    schedule.add({NodeId{0}, Seconds(0), Seconds(2)});
    schedule.add({NodeId{node}, Seconds(start), Seconds(end)});
    schedule.add({NodeId{0}, Seconds(4), Seconds(6)});
    return check_schedule(problem, schedule, true, 0);
  };
  EXPECT_EQ(check(0, 2, 4), "");
  EXPECT_EQ(check(0, 2, 3), "t1 has the wrong length");
  EXPECT_EQ(check(1, 4, 6), "t1 starts before its inputs");
  EXPECT_EQ(check(0, 3, 5), "t2 overloads its node");
  problem.jobs[1].gpus = 1;
  EXPECT_EQ(check(0, 2, 4), "t1 overloads its node");
  problem.jobs[1].needs_feature = true;
  EXPECT_EQ(check(0, 2, 4), "t1 lacks its feature");
}

TEST(Schedulers, TasksShareANodeAsFarAsItsResourcesAllow) {
  const std::string platform = "nodes: {n: {cores: 4, memory: 8G}}";
  const std::string sweep = "tasks: {t: {run: x, foreach: {i: 1..4}, estimate: 10, ";
  for (const std::string_view algorithm : algorithm_names()) {
    EXPECT_EQ(classic_plan(sweep + "cores: 1}}", platform, algorithm).makespan.count(), 10) << algorithm;
    EXPECT_EQ(classic_plan(sweep + "cores: 2}}", platform, algorithm).makespan.count(), 20) << algorithm;
    EXPECT_EQ(classic_plan(sweep + "memory: 5G}}", platform, algorithm).makespan.count(), 40) << algorithm;
  }
}

TEST(Schedulers, WeightedLookaheadHeedsAnUrgentChildWhereThePlainFormSeesOnlyTheLatest) {
  // On p, slow ends at 9 and urgent at 16; on q, at 17 and 2. Far more work follows urgent.
  const std::string workflow =
      "defaults: {run: x}\ntasks:\n  a: {estimate: 1, outputs: {s: 8, u: 14}}\n"
      "  slow: {estimate: 8, constraint: P, inputs: [s]}\n  urgent: {estimate: 1, constraint: Q, inputs: "
      "[u]}\n"
      "  rest: {estimate: 100, after: urgent, constraint: Q}";
  const std::string platform = "network: {bandwidth: 1B/s}\nnodes: {p: {features: P}, q: {features: Q}}";
  EXPECT_EQ(classic_plan(workflow, platform, "lookahead").makespan.count(), 116);
  EXPECT_EQ(classic_plan(workflow, platform, "lookahead-weighted").makespan.count(), 102);
}

TEST(Schedulers, ReorderingLookaheadLetsTheSecondTaskGoFirstWhereItsChildrenGain) {
  // The transfer raises a's rank above b's, but will not be needed.
  const std::string workflow =
      "defaults: {run: x, constraint: P}\ntasks:\n  a: {estimate: 5, outputs: {f: 50}}\n  b: {estimate: 1}\n"
      "  c: {estimate: 1, inputs: [f]}\n  d: {estimate: 20, after: b, constraint: Q}";
  const std::string platform = "network: {bandwidth: 1B/s}\nnodes: {p: {features: P}, q: {features: Q}}";
  for (const std::string form : {"lookahead", "lookahead-weighted"}) {
    EXPECT_EQ(classic_plan(workflow, platform, form).makespan.count(), 26);
    EXPECT_EQ(classic_plan(workflow, platform, form + "-reorder").makespan.count(), 21);
  }
}

TEST(Schedulers, FifoTakesTheNodeIdleLongestWhateverItsSpeed) {
  const Plan plan =
      classic_plan("defaults: {run: x, estimate: 8}\ntasks: {a: {}, b: {after: a}, c: {after: b}}",
                   "nodes: {slow: {speed: 1}, fast: {speed: 8}}", "fifo");
  EXPECT_EQ(plan.schedule[TaskId{0}].node, NodeId{0});
  EXPECT_EQ(plan.schedule[TaskId{1}].node, NodeId{1});
  EXPECT_EQ(plan.makespan.count(), 17);
}

TEST(Schedulers, AboveTenThousandTasksAPlanComesFromApproximateCriticalPaths) {
  const Plan plan = classic_plan(
      "tasks: {a: {run: x, estimate: 1, foreach: {i: 1..10000}}, b: {run: x, estimate: 1, after: a}}",
      "nodes:\n  n[1-4]:", "copeft");
  EXPECT_EQ(plan.makespan.count(), 2501);
  EXPECT_THAT(plan.caveats, ::testing::ElementsAre(::testing::HasSubstr("ranks computed once")));
}

TEST(Schedulers, ALargeWorkflowWithManyNeedsStillFitsItsNodes) {
  ProblemSpec problem{.machines = {{.cores = 8, .memory = 1000}, {.speed = 2, .cores = 4, .memory = 700}}};
  for (int job = 0; job <= 10'000; ++job)
    problem.jobs.push_back({.work = 1 + (job % 7), .cores = 1 + (job % 3), .memory = job * 37 % 999});
  const Plan plan = classic_plan(problem.workflow_yaml(), problem.platform_yaml(), "heft");
  EXPECT_EQ(check_schedule(problem, plan.schedule, true, 0), "");
  problem.jobs.pop_back();
  const Plan exact = classic_plan(problem.workflow_yaml(), problem.platform_yaml(), "heft");
  EXPECT_LT(plan.makespan, exact.makespan * 1.05);
}

/// The length of the longest path among the tasks that are left, found by a search of its own.
Seconds longest_remaining(const Costs& costs, const PerTask<bool>& removed) {
  const auto task_time = [&](TaskId task) { return removed[task] ? -kNever : costs.mean_run_time(task); };
  const PerTask<Seconds> lengths = longest_paths(
      costs.graph(), task_time, [&](const Edge& edge) { return costs.mean_transfer_time(edge); });
  return *std::ranges::max_element(lengths);
}

TEST(Schedulers, EachCriticalPathIsTheLongestOfWhatRemains) {
  for_random_problems([](const ProblemSpec& problem) {
    const Workflow workflow = workflow_from(problem.workflow_yaml());
    const Platform platform = platform_from(problem.platform_yaml());
    const Costs costs(workflow, platform, CostModel::classic);
    PerTask<bool> removed(costs.task_count());
    const Paths paths = critical_paths(costs);
    for (std::size_t number = 0; number < paths.size(); ++number) {
      const std::span<const TaskId> path = paths[number];
      Seconds excess = longest_remaining(costs, removed);
      for (std::size_t position = 0; position < path.size(); ++position) {
        removed[path[position]] = true;
        excess -= costs.mean_run_time(path[position]);
        if (position == 0) continue;
        excess -= costs.mean_transfer_time(
            *std::ranges::find(costs.graph().parents(path[position]), path[position - 1], &Edge::parent));
      }
      if (std::abs(excess.count()) > 1e-6) return "a longer path was left";
    }
    return std::ranges::count(std::as_const(removed), false) == 0 ? "" : "a task is on no path";
  });
}

}  // namespace
}  // namespace weft::test
