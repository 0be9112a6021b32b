#include "planner/engine/engine.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/planner/engine_run.hpp"

namespace weft::test {
namespace {

using engine::Engine;
using engine::NodeHealth;
using engine::ReplanInput;

TEST(Engine, ATaskThatFailsEveryRetryBlocksOnlyThoseThatNeedIt) {
  EngineRun run("{a: {retries: 1}, b: {after: a}, c: {after: b}, other: {}}", "nodes: {n: {}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; ");
  EXPECT_EQ(run.end("a", Outcome::exit_status, 1), "start a#2 on n; ");
  EXPECT_FALSE(run.engine().is_running({TaskId{0}, 1}, NodeId{0}));
  EXPECT_EQ(run.end("a", Outcome::timeout, 2, 2), "a failed; b blocked; c blocked; start other#1 on n; ");
  EXPECT_EQ(run.end("other", Outcome::success, 12), "other succeeded; ");
  EXPECT_TRUE(run.engine().finished());
}

TEST(Engine, ATaskThatIsCrowdedOutUsesNoRetryUntilItHasRunAlone) {
  EngineRun run("{a: {memory: 1G}, b: {}}", "nodes: {n: {cores: 2, memory: 2G}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; start b#1 on n; ");
  EXPECT_EQ(run.end("a", Outcome::crowded_out, 1), "start a#2 on n; ");
  EXPECT_EQ(run.end("a", Outcome::crowded_out, 2, 2), "");
  EXPECT_EQ(run.end("b", Outcome::success, 10), "b succeeded; start a#3 on n; ");
  EXPECT_EQ(run.end("a", Outcome::crowded_out, 11, 3), "a failed; ");
}

TEST(Engine, ATaskThatAsksForNoMemoryWaitsForRoomAfterItIsCrowdedOut) {
  EngineRun run("{a: {}, b: {memory: 1G}}", "nodes: {n: {cores: 2, memory: 2G}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; start b#1 on n; ");
  EXPECT_EQ(run.crowd_out("a", Bytes::mebibytes(900), 1), "");
  EXPECT_EQ(run.end("b", Outcome::success, 10), "b succeeded; start a#2 on n; ");
}

TEST(Engine, NoTaskRunsPastTheDeadline) {
  EngineRun run("{long: {estimate: 100}, short: {}, late: {after: short}}", "nodes: {n: {}}");
  run.engine().set_deadline(Seconds{25});
  EXPECT_EQ(run.tick(0), "start short#1 on n; ");
  EXPECT_EQ(run.end("short", Outcome::success, 10), "short succeeded; start late#1 on n; ");
  EXPECT_EQ(run.tick(25), "stop late; ");
  EXPECT_FALSE(run.engine().is_out_of_time());
  EXPECT_EQ(run.end("late", Outcome::stopped, 26), "");
  EXPECT_TRUE(run.engine().is_out_of_time());
}

TEST(Engine, ATaskThatLosesOneOfItsNodesRunsOnOthersWithoutARetry) {
  EngineRun run("{t: {nodes: 2}}", "nodes: {a: {speed: 3}, b: {speed: 2}, c: {}}");
  EXPECT_EQ(run.tick(0), "start t#1 on a; ");
  EXPECT_EQ(run.lose("b", 1), "stop t; ");
  EXPECT_EQ(run.end("t", Outcome::stopped, 2), "start t#2 on a; ");
  EXPECT_EQ(run.lose("c", 3), "stop t; ");
  EXPECT_EQ(run.end("t", Outcome::stopped, 4, 2), "");
  EXPECT_TRUE(run.engine().stranded_task());
}

TEST(Engine, StoppingCancelsEveryTaskThatDoesNotSucceedInTime) {
  EngineRun run("{a: {retries: 5}, b: {}, c: {after: [a, b]}}", "nodes: {n: {cores: 2}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; start b#1 on n; ");
  EXPECT_EQ(run.stop(), "c cancelled; ");
  EXPECT_EQ(run.end("a", Outcome::stopped, 1), "a cancelled; ");
  EXPECT_EQ(run.end("b", Outcome::success, 1), "b succeeded; ");
  EXPECT_TRUE(run.engine().finished());
}

TEST(Engine, CancellingAPendingTaskBlocksOnlyThoseThatNeedIt) {
  EngineRun run("{a: {}, b: {after: a}, c: {after: b}, other: {after: a}}", "nodes: {n: {}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; ");
  EXPECT_EQ(run.cancel("b", 1), "b cancelled; c blocked; ");
  EXPECT_EQ(run.end("a", Outcome::success, 10), "a succeeded; start other#1 on n; ");
}

TEST(Engine, CancellingARunningTaskStopsItWithoutARetry) {
  EngineRun run("{a: {retries: 5}, b: {after: a}}", "nodes: {n: {}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; ");
  EXPECT_EQ(run.cancel("a", 1), "stop a; ");
  EXPECT_EQ(run.end("a", Outcome::signal, 2), "a cancelled; b blocked; ");
  EXPECT_TRUE(run.engine().finished());
}

TEST(Engine, CancellingATaskThatWaitsAtAThrottleLetsTheNextOneThrough) {
  EngineRun run("{t: {foreach: {i: 1..3}, max_parallel: 1}}", "nodes: {n: {cores: 3}}", {Policy::fifo});
  EXPECT_EQ(run.tick(0), "start t.1#1 on n; ");
  EXPECT_EQ(run.cancel("t.2", 1), "t.2 cancelled; ");
  EXPECT_EQ(run.end("t.1", Outcome::success, 10), "t.1 succeeded; start t.3#1 on n; ");
}

TEST(Engine, ATaskThatIsAddedAfterAStopIsCancelled) {
  EngineRun run("{a: {}}", "nodes: {n: {cores: 2}}");
  run.tick(0);
  run.stop();
  EXPECT_EQ(run.grow("{a: {}, b: {}}", "nodes: {n: {cores: 2}}", 1), "b cancelled; ");
}

TEST(Engine, AFastNodeThatJoinsRunsATaskThatCouldNotEndInTime) {
  EngineRun run("{a: {}}", "nodes: {n: {}}");
  run.engine().set_deadline(Seconds{5});
  EXPECT_EQ(run.tick(0), "");
  EXPECT_EQ(run.grow("{a: {}}", "nodes: {n: {}, fast: {speed: 10}}", 1), "start a#1 on fast; ");
}

TEST(Engine, ATaskThatIsAddedFromOutsideWaitsForItsParent) {
  EngineRun run("{a: {}}", "nodes: {n: {cores: 2}}");
  EXPECT_EQ(run.tick(0), "start a#1 on n; ");
  EXPECT_EQ(run.grow("{a: {}, b: {after: a}}", "nodes: {n: {cores: 2}}", 1), "");
  EXPECT_EQ(run.end("a", Outcome::success, 10), "a succeeded; start b#1 on n; ");
}

TEST(Engine, ANodeThatJoinsTakesAWaitingTask) {
  for (const Policy policy : {Policy::adaptive, Policy::fixed, Policy::fifo}) {
    EngineRun run("{a: {}, b: {}}", "nodes: {n: {}}", {policy});
    EXPECT_EQ(run.tick(0), "start a#1 on n; ");
    EXPECT_EQ(run.grow("{a: {}, b: {}}", "nodes: {n: {}, late: {}}", 1), "start b#1 on late; ");
  }
}

TEST(Engine, HoldsACoreForAnUrgentTaskOnlyUntilItIsOverdue) {
  EngineRun run(
      "{feed: {estimate: {p: 1, q: 99}}, urgent: {after: feed, estimate: {p: 999, q: 50}}, filler: "
      "{estimate: {p: 99, q: 5}}}",
      "nodes: {p: {}, q: {}}");
  EXPECT_EQ(run.tick(0), "start feed#1 on p; ");
  EXPECT_EQ(run.tick(1), "");
  EXPECT_EQ(run.tick(2), "start filler#1 on q; ");
}

TEST(Engine, AnIdleNodeTakesAWaitingTaskUnlessThePlanIsFixed) {
  for (const auto& [policy, taken] : {std::pair(Policy::adaptive, "start c#1 on q; "), {Policy::fixed, ""}}) {
    EngineRun run("{a: {}, b: {}, c: {}}", "nodes: {p: {}, q: {}}", {policy});
    EXPECT_EQ(run.tick(0), "start a#1 on p; start b#1 on q; ");
    EXPECT_EQ(run.end("b", Outcome::success, 1), std::string("b succeeded; ") + taken);
  }
}

TEST(Engine, ATaskThatWaitsForMemoryBesideAFreeCoreGoesToAnIdleNode) {
  EngineRun run("{t: {foreach: {i: 1..3}, memory: 1G}}", "nodes: {'n[1-2]': {cores: 4, memory: 1G}}");
  EXPECT_EQ(run.tick(0), "start t.1#1 on n1; start t.2#1 on n2; ");
  EXPECT_EQ(run.end("t.2", Outcome::success, 1), "t.2 succeeded; start t.3#1 on n2; ");
}

TEST(Engine, DispatchGoesOnDuringAReplan) {
  EngineRun run("{a: {}, b: {after: a}, c: {after: b}}", "nodes: {n: {}}");
  run.tick(0);
  EXPECT_NEAR(run.engine().state().replan_trigger.forecast().count(), 30, 0.01);
  EXPECT_FALSE(run.engine().replan_input_if_due(Seconds(5)));
  run.end("a", Outcome::success, 15);
  const ReplanInput input = run.engine().replan_input_if_due(Seconds(15)).value_or(ReplanInput{});
  ASSERT_EQ(input.reason, "a took 15s, not 10s");
  EXPECT_EQ(run.end("b", Outcome::success, 16), "b succeeded; start c#1 on n; ");
  run.engine().on_replanned(plan_the_rest(input), Seconds(17));
  EXPECT_THAT(run.engine().state().replan_trigger.forecast().count(),
              testing::AllOf(testing::Gt(36), testing::Lt(45)));
  EXPECT_EQ(run.end("c", Outcome::success, 30), "c succeeded; ");
}

TEST(Engine, AHeldTaskThatIsGivenBackCostsNoAttempt) {
  EngineRun run("{t: {foreach: {i: 1..2}, estimate: 1ms}}", "nodes: {n: {}}", {.nodes_hold_tasks = true});
  EXPECT_EQ(run.tick(0), "start t.1#1 on n; hold t.2#1 on n; ");
  EXPECT_EQ(run.give_back("t.2", 0.1), "");
  EXPECT_EQ(run.end("t.1", Outcome::success, 1), "t.1 succeeded; start t.2#1 on n; ");
  EXPECT_EQ(EngineRun("{a: {}, b: {}}", "nodes: {n: {}}", {.nodes_hold_tasks = true}).tick(0),
            "start a#1 on n; ");
}

TEST(Engine, ARetryWaitsForAnotherNodeButNotForLong) {
  for (const auto& [length, retry] : {std::pair("5", ""), {"100", "start flaky#2 on q; "}}) {
    EngineRun run(fmt::format("{{long: {{estimate: {}}}, flaky: {{estimate: 1, retries: 1}}}}", length),
                  "nodes: {p: {}, q: {}}");
    EXPECT_EQ(run.tick(0), "start long#1 on p; start flaky#1 on q; ");
    EXPECT_EQ(run.end("flaky", Outcome::exit_status, 1), retry);
  }
}

class LocalFile : public testing::Test {
 protected:
  EngineRun run_{
      "{write: {outputs: [$WEFT_LOCAL/f], constraint: p}, other: {after: write, constraint: p}, "
      "read: {inputs: [$WEFT_LOCAL/f], after: other, constraint: q, retries: 1}}",
      "nodes: {p: {features: p}, q: {features: q}}"};
};

TEST_F(LocalFile, IsOnItsReadersNodeFromItsWritingUntilItsLastReading) {
  run_.tick(0);
  EXPECT_EQ(run_.end("write", Outcome::success, 10),
            "write succeeded; start other#1 on p; send from p to q; ");
  EXPECT_EQ(run_.end("other", Outcome::success, 20), "other succeeded; ");
  EXPECT_EQ(run_.deliver("q", true, 21), "start read#1 on q; ");
  EXPECT_EQ(run_.end("read", Outcome::exit_status, 22), "start read#2 on q; ");
  EXPECT_EQ(run_.end("read", Outcome::success, 30, 2), "read succeeded; remove on p; remove on q; ");
}

TEST_F(LocalFile, IsSentThreeTimesBeforeItsReadersAttemptFails) {
  run_.tick(0);
  run_.end("write", Outcome::success, 10);
  run_.end("other", Outcome::success, 20);
  EXPECT_EQ(run_.deliver("q", false, 21), "send from p to q; ");
  EXPECT_EQ(run_.deliver("q", false, 22), "send from p to q; ");
  EXPECT_EQ(run_.deliver("q", false, 23), "start read#1 on q in vain; ");
  EXPECT_EQ(run_.end("read", Outcome::missing_input, 23), "send from p to q; ");
  EXPECT_EQ(run_.deliver("q", true, 24), "start read#2 on q; ");
}

TEST_F(LocalFile, ThatComesBackWithItsNodeIsNotMadeAgain) {
  run_.tick(0);
  run_.end("write", Outcome::success, 10);
  EXPECT_EQ(run_.lose("p", 11), "reopen write; ");
  EXPECT_EQ(run_.engine().stranded_task(), TaskId{0});
  EXPECT_EQ(run_.deliver("q", false, 11), "");
  EXPECT_EQ(run_.rejoin("p", true, 12), "write succeeded; start other#2 on p; send from p to q; ");
}

TEST_F(LocalFile, ThatGotAwayFromItsLostNodeIsNotMadeAgain) {
  run_.tick(0);
  run_.end("write", Outcome::success, 10);
  run_.lose("p", 11);
  EXPECT_EQ(run_.deliver("q", true, 11), "write succeeded; ");
  EXPECT_EQ(run_.rejoin("p", false, 12), "start other#2 on p; ");
}

TEST(NodeHealth, ANodeIsQuarantinedOnlyForItsOwnFailures) {
  Commands commands;
  NodeHealth health(3, commands);
  for (int success = 0; success < 10; ++success) health.on_success(0, NodeId{2});
  for (const TaskId task : IdRange<TaskId>(3)) health.on_failure(task, 0, NodeId{0}, Seconds{0});
  EXPECT_EQ(health.state(NodeId{0}), NodeState::quarantined);
  health.end_quarantines_due(Seconds{60});
  EXPECT_EQ(health.state(NodeId{0}), NodeState::up);
  health.on_failure(TaskId{3}, 0, NodeId{0}, Seconds{60});
  EXPECT_EQ(health.next_quarantine_end(), Seconds{180});
  for (const TaskId task : IdRange<TaskId>(3)) health.on_failure(task, 0, NodeId{1}, Seconds{61});
  EXPECT_EQ(health.state(NodeId{0}), NodeState::up);
  EXPECT_EQ(health.state(NodeId{1}), NodeState::up);
}

/// Command 0 has succeeded on node 2, and then three tasks of command 1 have failed on node 0.
class UnprovenCommand : public ::testing::Test {
 protected:
  void SetUp() override {
    for (int success = 0; success < 10; ++success) health_.on_success(0, NodeId{2});
    for (const TaskId task : IdRange<TaskId>(3)) health_.on_failure(task, 1, NodeId{0}, Seconds{0});
  }

  Commands commands_;
  NodeHealth health_{3, commands_};
};

TEST_F(UnprovenCommand, BlamesNoNodeIfItFailsElsewhereToo) {
  for (int task = 3; task < 30; ++task)
    health_.on_failure(static_cast<TaskId>(task), 1, static_cast<NodeId>(task < 20 ? 1 : 0), Seconds{1});
  EXPECT_EQ(health_.state(NodeId{0}), NodeState::up);
  EXPECT_EQ(health_.state(NodeId{1}), NodeState::up);
  EXPECT_TRUE(commands_.empty());
}

TEST_F(UnprovenCommand, BlamesItsNodeOnceItSucceedsElsewhere) {
  health_.on_success(1, NodeId{1});
  EXPECT_EQ(health_.state(NodeId{0}), NodeState::quarantined);
  EXPECT_EQ(commands_.size(), 1);
}

}  // namespace
}  // namespace weft::test
