#include "planner/analysis/explanation.hpp"

#include <gtest/gtest.h>

#include "planner/analysis/advice.hpp"
#include "planner/analysis/collapsed_graph.hpp"
#include "planner/analysis/planned_run.hpp"
#include "tests/support/parsing.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::test {
namespace {

/// Each test makes a plan for two equal nodes, and then says when the tasks ran.
class Explaining : public ::testing::Test {
 protected:
  void plan(const std::string& tasks) {
    workflow_ = workflow_from("defaults: {run: x, estimate: 10s}\ntasks: " + tasks);
    const Costs costs(workflow_, platform_);
    status_ = status_of_plan(costs, predict(costs, {"heft"}));
  }

  /// Adds an attempt that ran on its planned node and computed all the time.
  AttemptStatus& run(const std::string& name, double start, double end, Outcome outcome = Outcome::success) {
    const TaskId id = task_named(workflow_, name);
    if (outcome == Outcome::success) status_.set_state(id, TaskState::succeeded);
    status_.makespan = status_.elapsed = later(status_.elapsed, Seconds(end));
    status_.state = RunState::succeeded;
    TaskStatus& task = status_.tasks[id];
    return task.attempts.emplace_back(AttemptStatus{
        {.outcome = outcome, .start = Seconds(start), .end = Seconds(end), .cpu_time = Seconds(end - start)},
        task.predicted.node});
  }

  /// Its tasks take twice their estimates, and use little of what they ask for.
  Advice advice_on_a_wasteful_run() {
    platform_ = platform_from("nodes: {p: {cores: 4}, q: {cores: 4}}");
    plan("{t: {foreach: {i: 1..6}, cores: 4, memory: 8G}}");
    for (int member = 0; member < 6; ++member)
      run("t." + std::to_string(member + 1), 0, 20).peak_memory = Bytes::mebibytes(100);
    status_.makespan = Seconds{60};
    return advise(status_, platform_);
  }

  /// Has the task planned for a further job.
  void plan_in_partition(const std::string& name, double start, double end) {
    const NodeId partition = status_.node_named("partition gpu", NodeStatus::Kind::partition);
    status_.tasks[task_named(workflow_, name)].predicted = {partition, Seconds(start), Seconds(end)};
    status_.predicted_makespan = Seconds(end);
  }

  /// Adds a further job, and gives its id.
  std::string add_job(double asked, std::optional<Seconds> start) {
    const std::string id = std::to_string(status_.allocations.size() + 1);
    status_.allocations.push_back({.job_id = id, .asked = Seconds(asked), .start = start});
    return id;
  }

  void keep_running(double now) {
    status_.makespan.reset();
    status_.state = RunState::running;
    status_.elapsed = Seconds(now);
  }

  /// Without `difference`, the parts must add up to the time so far less the prediction.
  void expect_parts(const std::map<Explanation::Cause, double>& wanted,
                    std::optional<double> difference = std::nullopt) const {
    const Explanation explanation = explain(status_).value_or(Explanation{});
    Seconds sum{0};
    for (std::size_t cause = 0; cause < Explanation::kCount; ++cause) {
      const auto part = wanted.find(static_cast<Explanation::Cause>(cause));
      EXPECT_NEAR(explanation.parts.at(cause).seconds.count(), part == wanted.end() ? 0 : part->second, 0.02)
          << "cause " << cause;
      sum += explanation.parts.at(cause).seconds;
    }
    const Seconds overrun = status_.elapsed - status_.predicted_makespan.value_or(Seconds{0});
    EXPECT_NEAR(sum.count(), difference.value_or(overrun.count()), difference ? 0.02 : 1e-9);
  }

  Workflow workflow_;
  Platform platform_ = platform_from("nodes: {p: {}, q: {}}");
  RunStatus status_;
};

TEST_F(Explaining, EachDelayOnThePathGoesToItsCause) {
  plan("{a: {outputs: [$WEFT_LOCAL/x]}, b: {inputs: [$WEFT_LOCAL/x]}, c: {after: b}, aside: {}}");
  run("aside", 0, 11);
  run("a", 0.1, 13.1);
  const NodeId node = run("b", 15.1, 19.1, Outcome::exit_status).node;
  status_.transfers.push_back({.to = node, .end = Seconds(15.1)});
  run("b", 20.1, 30.1);
  run("c", 30.1, 36.1, Outcome::lost_node);
  run("c", 37.1, 47.1);
  expect_parts({{Explanation::estimates, 3},
                {Explanation::launch, 0.1},
                {Explanation::transfers, 2},
                {Explanation::retries, 5},
                {Explanation::lost_nodes, 7}});
}

TEST_F(Explaining, ANodeIsBlamedOnlyIfTheSameTasksWereQuickerElsewhere) {
  for (const double elsewhere : {10.0, 30.0}) {
    plan("{t: {foreach: {i: 1..6}}}");
    PerNode<double> free(2);
    for (const TaskStatus& task : status_.tasks) {
      double& end = free[task.predicted.node];
      const double start = std::exchange(end, end + (task.predicted.node == NodeId{0} ? 30 : elsewhere));
      run(task.name, start, end);
    }
    expect_parts({{elsewhere == 10 ? Explanation::node_speed : Explanation::estimates, 60}});
  }
}

TEST_F(Explaining, AMoveToAFasterNodeIsNoErrorOfEstimateOrSpeed) {
  platform_ = platform_from("nodes: {p: {}, q: {speed: 2, features: fast}}");
  plan("{a: {constraint: fast}, b: {}}");
  run("a", 0, 1);
  run("b", 1, 6).node = NodeId{1};
  expect_parts({{Explanation::estimates, -4}});
}

TEST_F(Explaining, WorkThatALossMovesOntoThePathCountsAsThatLoss) {
  plan("{a: {}, b: {}}");
  const NodeId kept = run("a", 0, 10).node;
  status_.nodes[run("b", 0, 7, Outcome::lost_node).node].lost = true;
  run("b", 10, 20).node = kept;
  expect_parts({{Explanation::lost_nodes, 10}});
}

TEST_F(Explaining, ASkippedBranchIsACause) {
  plan("{long: {estimate: 30s, when: x}, short: {}}");
  run("short", 0, 10);
  status_.set_state(task_named(workflow_, "long"), TaskState::skipped);
  expect_parts({{Explanation::branches, -20}});
}

TEST_F(Explaining, AnOverdueTaskIsACauseWhileItStillRuns) {
  plan("{long: {estimate: 30s, when: x}, short: {}}");
  run("short", 0, 10);
  run("long", 0, 45, Outcome::stopped).end.reset();
  status_.set_state(task_named(workflow_, "long"), TaskState::running);
  status_.makespan.reset();
  expect_parts({{Explanation::estimates, 15}});
}

TEST_F(Explaining, TheTimeBeforeACheckpointIsTheTasksOwn) {
  for (const double end : {9.0, 30.0}) {
    plan("{t: {}}");
    run("t", 0, 4, Outcome::stopped).has_new_checkpoint = true;
    run("t", 4, 8, Outcome::stopped).has_new_checkpoint = true;
    run("t", 8, end);
    expect_parts({{Explanation::estimates, end - 10}});
  }
}

TEST_F(Explaining, TheGapAfterACheckpointIsAWaitForTheNextJob) {
  plan("{t: {}}");
  run("t", 0, 4, Outcome::stopped).has_new_checkpoint = true;
  run("t", 24, 30).job_id = add_job(4, Seconds{24});
  expect_parts({{Explanation::queue, 20}});
}

TEST_F(Explaining, AWaitForAJobIsComparedWithThePlannedWaitAndIsNoTransfer) {
  for (const double start : {15.0, 500.0}) {
    plan("{a: {outputs: [$WEFT_LOCAL/x]}, b: {inputs: [$WEFT_LOCAL/x]}}");
    plan_in_partition("b", 100, 110);
    run("a", 0, 10);
    AttemptStatus& second = run("b", start, start + 10);
    second.job_id = add_job(0, Seconds(start - 0.01));
    status_.transfers.push_back({.to = second.node, .end = Seconds(start)});
    expect_parts({{Explanation::queue, start - 100}});
    EXPECT_NEAR(explain(status_).value_or(Explanation{}).queued.count(), start - 10, 0.02);
  }
}

TEST_F(Explaining, ALiveRunFallsBehindWhileItsJobIsLate) {
  plan("{a: {}, b: {after: a}}");
  plan_in_partition("b", 30, 40);
  run("a", 0, 10);
  add_job(0, std::nullopt);
  keep_running(25);
  expect_parts({}, 0);
  keep_running(100);
  expect_parts({{Explanation::queue, 70}}, 70);
}

TEST_F(Explaining, WhatACancelOrAFailureCutsOffWasNotRun) {
  for (const Outcome outcome : {Outcome::stopped, Outcome::exit_status}) {
    plan("{a: {}, b: {after: a}}");
    run("a", 0, 3, outcome);
    status_.close(RunState::cancelled, "");
    expect_parts({{Explanation::not_run, -17}});
  }
}

TEST_F(Explaining, ALiveRunIsBehindByTheWorkThatItLost) {
  plan("{t: {}}");
  run("t", 0, 3, Outcome::stopped);
  keep_running(3);
  expect_parts({{Explanation::lost_nodes, 3}}, 3);
  run("t", 4, 5, Outcome::stopped).end.reset();
  status_.set_state(task_named(workflow_, "t"), TaskState::running);
  keep_running(5);
  expect_parts({{Explanation::lost_nodes, 4}}, 4);
}

TEST_F(Explaining, ALoopThatHasNotEndedIsNotAheadOfItsEstimate) {
  plan("{t: {}}");
  run("t", 0, 2, Outcome::again);
  run("t", 2, 4, Outcome::again).iteration = 2;
  keep_running(4);
  expect_parts({}, 0);
}

TEST_F(Explaining, APathThatThePlanTookForShortLosesItsSlack) {
  plan("{long: {estimate: 20s}, short: {}}");
  run("long", 0, 20);
  run("short", 0, 35);
  expect_parts({{Explanation::estimates, 25}, {Explanation::order, -10}});
}

TEST_F(Explaining, AdviceOnSizesUsesTheTimesThatTasksTook) {
  const Advice advice = advice_on_a_wasteful_run();
  ASSERT_EQ(advice.sizes.size(), 2);
  EXPECT_NEAR(advice.sizes[0].makespan.count(), 120, 0.1);
  EXPECT_NEAR(advice.sizes[1].makespan.count(), 40, 0.1);
}

TEST_F(Explaining, AdviceNamesWhatTasksAskedForButDidNotUse) {
  const Advice advice = advice_on_a_wasteful_run();
  ASSERT_EQ(advice.excesses.size(), 2);
  EXPECT_DOUBLE_EQ(advice.excesses[0].used, 1);
  EXPECT_DOUBLE_EQ(advice.excesses[1].used, 100 << 20);
}

TEST_F(Explaining, ManyTasksThatDifferOnlyInDigitsFoldIntoOneBox) {
  std::string tasks = "{sweep: {foreach: {i: 1..9}}";
  for (int number = 0; number < 200; ++number) tasks += ", fit" + std::to_string(number) + ": {after: sweep}";
  plan(tasks + "}");
  const CollapsedGraph collapsed = collapse_graph(status_);
  ASSERT_EQ(collapsed.boxes.size(), 2);
  EXPECT_EQ(collapsed.boxes[1].name, "fit#");
  EXPECT_EQ(collapsed.boxes[1].level, 1);
}

}  // namespace
}  // namespace weft::test
