#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/planner/problem_spec.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

Workflow two_large_sweeps() {
  return workflow_from(
      "defaults: {run: x, foreach: {i: 1..20000}}\n"
      "tasks: {a: {outputs: [out/$i]}, b: {after: [a, a.$i], inputs: [out/*, out]}}");
}

TEST(Joins, OneSweepAfterAnotherNeedsFewEdges) {
  EXPECT_LT(two_large_sweeps().graph.edges().size(), 200'000);
}

TEST(Joins, OneStandsForEveryDependencyBetweenTwoSweeps) {
  const Workflow workflow = two_large_sweeps();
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

/// Every task of a sweep reads the files of 101 writers, so the graph has a join.
class JoinedSweep : public ::testing::Test {
 protected:
  void SetUp() override {
    constexpr int kMembers = 101;
    std::string joined = "defaults: {run: x}\ntasks:\n";
    ProblemSpec::Job reader{.work = 3};
    for (int writer = 0; writer < kMembers; ++writer) {
      problem_.jobs.push_back({.work = 1 + (writer % 7)});
      reader.inputs.push_back({writer, writer % 13, true});
      joined += fmt::format("  t{0}: {{estimate: {1}, outputs: {{$WEFT_LOCAL/{0}: {2}}}}}\n", writer,
                            1 + (writer % 7), writer % 13);
    }
    problem_.jobs.insert(problem_.jobs.end(), kMembers, reader);
    joined +=
        fmt::format("  read: {{foreach: {{i: 1..{}}}, estimate: 3, inputs: [$WEFT_LOCAL/*]}}", kMembers);
    workflow_ = workflow_from(joined);
    ASSERT_EQ(workflow_.graph.edges().size(), 2 * kMembers);
  }

  Plan plan_of(const Workflow& workflow, const PlanOptions& options) const {
    return make_plan(Costs(workflow, platform_, CostModel::classic), options);
  }

  ProblemSpec problem_{.machines = {{.speed = 2, .cores = 3}, {.cores = 2}, {.cores = 4}},
                       .latency = 1,
                       .first_link_bandwidth = 4};
  Platform platform_ = platform_from(problem_.platform_yaml());
  Workflow workflow_;
};

TEST_F(JoinedSweep, EveryPlanIsValid) {
  for (const std::string_view algorithm : algorithm_names()) {
    const Plan plan = plan_of(workflow_, {.algorithm = std::string(algorithm), .evaluations = 200});
    EXPECT_EQ(check_schedule(problem_, plan.schedule, true, 0), "") << algorithm;
    EXPECT_EQ(plan.critical_path.size(), 2) << algorithm;
  }
}

TEST_F(JoinedSweep, HeftPlansItAsIfEveryEdgeWereSpelledOut) {
  EXPECT_EQ(plan_of(workflow_, {"heft"}).makespan,
            plan_of(workflow_from(problem_.workflow_yaml()), {"heft"}).makespan);
}

}  // namespace
}  // namespace weft::test
