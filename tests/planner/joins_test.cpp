#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/planner/problem_spec.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

TEST(Joins, OneSweepAfterAnotherCostsTheirSumAndCountsAsTheirProduct) {
  const Workflow workflow = workflow_from(
      "defaults: {run: x, foreach: {i: 1..20000}}\n"
      "tasks: {a: {outputs: [out/$i]}, b: {after: [a, a.$i], inputs: [out/*, out]}}");
  EXPECT_LT(workflow.graph.edges().size(), 200'000);
  EXPECT_EQ(workflow.graph.dependency_count(), 400'000'000);
  EXPECT_EQ(workflow.graph.awaited_by(task_named(workflow, "b.7")).size(), 20'000);
  EXPECT_EQ(workflow.inputs_of(task_named(workflow, "b.7")).size(), 20'000);
}

TEST(Joins, ACycleThroughOneNamesOnlyTasks) {
  EXPECT_THAT(
      error_from([] {
        workflow_from("defaults: {run: x, foreach: {i: 1..200}}\ntasks: {a: {after: b}, b: {after: a}}");
      }),
      ::testing::HasSubstr("dependency cycle: a.1 -> b.1 -> a.1;"));
}

TEST(Joins, EveryPlanThroughOneIsValidAndHeftsIsAsWithEveryEdge) {
  constexpr int kMembers = 101;
  ProblemSpec problem{.machines = {{.speed = 2, .cores = 3}, {.cores = 2}, {.cores = 4}},
                      .latency = 1,
                      .first_link_bandwidth = 4};
  std::string joined = "defaults: {run: x}\ntasks:\n";
  ProblemSpec::Job reader{.work = 3};
  for (int writer = 0; writer < kMembers; ++writer) {
    problem.jobs.push_back({.work = 1 + (writer % 7)});
    reader.inputs.push_back({writer, writer % 13, true});
    joined += fmt::format("  t{0}: {{estimate: {1}, outputs: {{$WEFT_LOCAL/{0}: {2}}}}}\n", writer,
                          1 + (writer % 7), writer % 13);
  }
  problem.jobs.insert(problem.jobs.end(), kMembers, reader);
  joined += fmt::format("  read: {{foreach: {{i: 1..{}}}, estimate: 3, inputs: [$WEFT_LOCAL/*]}}", kMembers);

  const Workflow workflow = workflow_from(joined);
  const Platform platform = platform_from(problem.platform_yaml());
  ASSERT_EQ(workflow.graph.edges().size(), 2 * kMembers);
  const Costs costs(workflow, platform, CostModel::classic);
  for (const std::string_view algorithm : algorithm_names()) {
    const Plan plan = make_plan(costs, {.algorithm = std::string(algorithm), .evaluations = 200});
    EXPECT_EQ(check_schedule(problem, plan.schedule, true, 0), "") << algorithm;
    EXPECT_EQ(plan.critical_path.size(), 2) << algorithm;
  }
  const Workflow spelled_out = workflow_from(problem.workflow_yaml());
  EXPECT_EQ(make_plan(costs, {"heft"}).makespan,
            make_plan(Costs(spelled_out, platform, CostModel::classic), {"heft"}).makespan);
}

}  // namespace
}  // namespace weft::test
