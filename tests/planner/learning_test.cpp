#include "planner/learning/learning.hpp"

#include <gmock/gmock.h>

#include "planner/learning/trend.hpp"
#include "tests/support/parsing.hpp"
#include "weft/model/costs.hpp"

namespace weft::test {
namespace {

constexpr NodeId kSlow{0};
constexpr NodeId kFast{1};
constexpr TaskId kFirst{0};
/// What a real program gains from a processor that the probe finds four times as fast.
constexpr double kGainOfFast = 3.0314;

class Learning : public testing::Test {
 protected:
  /// Adds a past run. It has one attempt for each of the workflow's tasks, in their order.
  void remember(const Workflow& workflow, const std::vector<AttemptStatus>& attempts) {
    PerTask<TaskStatus> tasks;
    for (const AttemptStatus& attempt : attempts)
      tasks.add({.state = TaskState::succeeded, .attempts = {attempt}});
    RunStatus status;
    status.tasks = RunTasks(tasks);
    runs_.insert(runs_.begin(), digest_run(workflow, platform_, status, PerNode<double>(2, 1)));
  }

  Workflow learned(Workflow workflow) const {
    learn_from(runs_, workflow);
    return workflow;
  }
  double seconds(const Workflow& workflow, TaskId task, NodeId node) const {
    const Workflow taught = learned(workflow);
    return Costs(taught, platform_).run_time(task, node).count();
  }
  static AttemptStatus computed(double seconds, NodeId node = kSlow) {
    return {{.end = Seconds(seconds), .cpu_time = Seconds(seconds)}, node};
  }

  Platform platform_ = platform_from("nodes: {slow: {memory: 1G}, fast: {speed: 4, memory: 8G}}");
  std::vector<PastRun> runs_;
};

TEST_F(Learning, OnlyAChangedQuotaRescalesWhatTasksTookOnANode) {
  const Workflow workflow = workflow_from("tasks: {compute: {run: x}}");
  Node& node = platform_.nodes[kSlow];
  node.topology = "Xeon: 1 core";
  remember(workflow, {computed(20)});
  node.speed = 0.7;
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 20, 0.01);
  node.cpu_share = 0.7;
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 20 / 0.7, 0.01);
}

TEST_F(Learning, OnlyATaskThatWantedTheProcessorLosesTimeToTransfers) {
  const Node half{.cpu_share = 0.5};
  EXPECT_EQ(time_lost_to_transfers(Seconds(10), Seconds(2), Seconds(3), half), Seconds(6));
  EXPECT_EQ(time_lost_to_transfers(Seconds(10), Seconds(0.01), Seconds(5), half), Seconds(0));
  EXPECT_EQ(time_lost_to_transfers(Seconds(10), Seconds(1), Seconds(1), half), Seconds(0));
}

TEST_F(Learning, TimeLostToTransfersIsNotLearned) {
  const Workflow workflow = workflow_from("tasks: {compute: {run: x}}");
  remember(workflow, {AttemptStatus{{.end = Seconds(10), .cpu_time = Seconds(4), .hindered = Seconds(6)}}});
  EXPECT_NEAR(seconds(workflow, kFirst, kFast), 4 / kGainOfFast, 0.01);
}

TEST_F(Learning, OnlyATaskThatComputesGainsFromAFastNode) {
  const Workflow workflow = workflow_from("tasks: {compute: {run: x, estimate: 1}, sleep: {run: y}}");
  remember(workflow, {computed(20), AttemptStatus{{.end = Seconds(20)}}});
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 20, 0.01);
  EXPECT_NEAR(seconds(workflow, kFirst, kFast), 20 / kGainOfFast, 0.01);
  EXPECT_NEAR(seconds(workflow, TaskId{1}, kFast), 20, 0.01);
}

TEST_F(Learning, AKindOfNodeThatWasMeasuredCountsAsItWasFound) {
  const Workflow workflow = workflow_from("tasks: {a: {run: x, foreach: {i: 1..8}}}");
  remember(workflow, std::vector(8, computed(20, kSlow)));
  remember(workflow, std::vector(8, computed(15, kFast)));
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 20, 0.5);
  EXPECT_NEAR(seconds(workflow, kFirst, kFast), 15, 0.5);
}

TEST_F(Learning, HistorySurvivesASmallEditWithAWiderRange) {
  remember(workflow_from("tasks: {a: {run: align -k 5 reads, env: {A: 1, B: 2}}}"), {computed(20)});
  const auto with = [](const std::string& keys) { return workflow_from("tasks: {a: {" + keys + "}}"); };
  const auto spread_with = [&](const std::string& keys) {
    return learned(with(keys)).step_of(kFirst).estimate.shared_spread();
  };
  EXPECT_LT(spread_with("run: align -k 5 reads, env: {B: 2, A: 1}, retries: 3"), 0.1);
  for (const char* edited :
       {"run: align -k 7 -v reads, env: {A: 1, B: 2}", "run: align -k 5 reads, env: {A: 3}"}) {
    EXPECT_NEAR(seconds(with(edited), kFirst, kSlow), 20, 0.01) << edited;
  }
  EXPECT_GT(spread_with("run: align -k 7 reads, env: {A: 1, B: 2}"), 0.3);
  EXPECT_NEAR(seconds(with("run: sort --by name table"), kFirst, kSlow), 1, 0.01);
  EXPECT_NEAR(seconds(with("run: align -k 7 reads, env: {A: 1, B: 2}, estimate: 300"), kFirst, kSlow), 300,
              0.01);
}

TEST_F(Learning, TheEditedCommandsOwnRunReplacesTheEarlierOnes) {
  remember(workflow_from("tasks: {a: {run: align -k 5}}"), {computed(20)});
  const Workflow edited = workflow_from("tasks: {a: {run: align -k 7}}");
  remember(edited, {computed(50)});
  EXPECT_NEAR(seconds(edited, kFirst, kSlow), 50, 0.01);
}

TEST_F(Learning, TimeFollowsTheUncompressedSizeUnlessTheHistoryIsOlderThanThat) {
  Workflow workflow = workflow_from("tasks: {a: {run: x, inputs: [reads.gz]}}");
  File& reads = workflow.files[workflow.tasks[kFirst].inputs[0]];
  reads.size = {1'000'000'000};
  remember(workflow, {computed(10)});
  reads.compression = 4;
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 40, 0.01);
  runs_.front().counts_uncompressed = false;
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 10, 0.01);
  remember(workflow, {computed(12)});
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 12, 0.01);
}

TEST_F(Learning, AMemberOfASweepKeepsItsOwnTime) {
  remember(workflow_from("tasks: {a: {run: x, foreach: {i: [p, q]}}}"), {computed(10), computed(30)});
  const Workflow next = workflow_from("tasks: {a: {run: x, foreach: {i: [q, r]}}}");
  EXPECT_NEAR(seconds(next, kFirst, kSlow), 30, 0.01);
}

TEST_F(Learning, ANewMemberOfASweepGetsTheMeanTime) {
  remember(workflow_from("tasks: {a: {run: x, foreach: {i: [p, q]}}}"), {computed(10), computed(30)});
  const Workflow next = workflow_from("tasks: {a: {run: x, foreach: {i: [q, r]}}}");
  EXPECT_NEAR(seconds(next, TaskId{1}, kSlow), 20, 0.01);
}

TEST_F(Learning, ALargerInputMakesAllThatFollowsLarger) {
  Workflow workflow =
      workflow_from("tasks: {a: {run: x, inputs: [raw], outputs: [half]}, b: {run: y, inputs: [half]}}");
  File& raw = workflow.files[workflow.tasks[kFirst].inputs[0]];
  raw.size = {1'000'000'000};
  AttemptStatus first = computed(10);
  first.output_sizes = {{500'000'000}};
  remember(workflow, {first, computed(4)});
  raw.size.count *= 3;
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 30, 0.01);
  EXPECT_NEAR(seconds(workflow, TaskId{1}, kSlow), 12, 0.01);
  EXPECT_NEAR(learned(workflow).graph.parents(TaskId{1})[0].all.bytes, 1.5e9, 1e6);
}

TEST_F(Learning, ATaskIsKeptFromANodeWithLessMemoryThanItUsed) {
  const Workflow workflow = workflow_from("tasks: {a: {run: x}}");
  AttemptStatus hungry = computed(10, kFast);
  hungry.peak_memory = Bytes::mebibytes(2000);
  remember(workflow, {hungry});
  EXPECT_EQ(seconds(workflow, kFirst, kSlow), kNever.count());
  EXPECT_NEAR(seconds(workflow, kFirst, kFast), 10, 0.01);
}

TEST_F(Learning, OneOutlierDoesNotSetItsSweepsMemory) {
  const Workflow workflow = workflow_from("tasks: {a: {run: x, foreach: {i: 1..20}}}");
  std::vector attempts(20, computed(10));
  attempts[3].peak_memory = Bytes::mebibytes(2000);
  remember(workflow, attempts);
  EXPECT_NEAR(seconds(workflow, kFirst, kSlow), 10, 0.01);
}

TEST(Trend, TwoNearbySizesGiveNoTrend) {
  EXPECT_NEAR(Trend({{0, 1250, 15}, {0, 1000, 10}}).at(0, 4000).value, 12.5, 1);
}

TEST(Trend, ALargeInputThatAddsNoWorkDoesNotHideTheSlope) {
  std::vector<Trend::Point> points;
  for (const double reads : {1e7, 2e7, 5e7, 9e7}) points.push_back({points.size(), 3e9 + reads, reads / 1e6});
  EXPECT_NEAR(Trend(points).at(99, 4e9).value, 1000, 1e-3);
  EXPECT_EQ(Trend(points).at(99, 1e9).value, 5);
}

TEST(Trend, AnInputOfUnknownSizeGetsTheMean) {
  EXPECT_NEAR(Trend({{1, 1e6, 10}, {2, 3e6, 30}}).at(99, 0).value, 20, 1e-9);
}

TEST(Trend, FindsAConstantALineOrAPower) {
  for (const auto law : {+[](double) { return 7.0; }, +[](double size) { return 5 + (size / 1e6); },
                         +[](double size) { return size * size / 1e12; }}) {
    std::vector<Trend::Point> points;
    for (const double size : {1e6, 2e6, 5e6, 9e6}) points.push_back({points.size(), size, law(size)});
    EXPECT_NEAR(Trend(points).at(99, 2e7).value, law(2e7), 1e-6);
  }
}

}  // namespace
}  // namespace weft::test
