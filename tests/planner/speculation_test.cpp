#include <gmock/gmock.h>

#include "tests/planner/engine_run.hpp"

namespace weft::test {
namespace {

constexpr engine::EngineOptions kSpeculating{.runs_second_attempts = true};
constexpr const char* kTwoNodes = "nodes: {a: {features: a}, b: {}}";
constexpr TaskId kLaggard{1};

/// Of a sweep with these keys, the first member has ended on time, and the second runs on b.
class LaggingRun : public EngineRun {
 public:
  explicit LaggingRun(const std::string& keys = "", const std::string& other_tasks = "",
                      engine::EngineOptions options = kSpeculating)
      : EngineRun("{t: {foreach: {i: 1..2}, speculate: true" + keys + "}" + other_tasks + "}", kTwoNodes,
                  options) {
    EXPECT_EQ(tick(0), "start t.1#1 on a; start t.2#1 on b; ");
    end("t.1", Outcome::success, 10);
  }
};

TEST(Speculation, ATaskThatLagsFarBehindItsLikeGetsOneSecondAttempt) {
  LaggingRun run;
  EXPECT_EQ(run.tick(20), "");
  EXPECT_EQ(run.tick(40), "start t.2#2 on a too; ");
  EXPECT_EQ(run.tick(400), "");
  EXPECT_TRUE(run.engine().is_running({kLaggard, 1}, NodeId{1}));
}

TEST(Speculation, NoTaskLagsBeforeOneOfItsLikeHasSucceeded) {
  EngineRun run("{t: {speculate: true}}", kTwoNodes, kSpeculating);
  run.tick(0);
  EXPECT_EQ(run.tick(1000), "");
}

TEST(Speculation, AnEstimateThatIsFarTooShortMakesNoTaskLag) {
  EngineRun run("{t: {foreach: {i: 1..2}, speculate: true}}", kTwoNodes, kSpeculating);
  run.tick(0);
  run.end("t.1", Outcome::success, 1000);
  EXPECT_EQ(run.tick(1500), "");
}

TEST(Speculation, ItNeedsADriverThatCanRunIt) { EXPECT_EQ(LaggingRun("", "", {}).tick(100), ""); }

TEST(Speculation, ATaskWithASharedOutputIgnoresTheDefault) {
  const Workflow workflow = workflow_from(
      "defaults: {run: x, speculate: true}\n"
      "tasks: {shared: {outputs: f}, local: {outputs: $WEFT_LOCAL/f}, off: {speculate: false}}");
  const Platform platform = platform_from(kTwoNodes);
  const Costs costs(workflow, platform, CostModel::real);
  const Engine engine(costs, make_plan(costs, {"heft"}), kSpeculating);
  EXPECT_FALSE(engine.state().may_speculate(task_named(workflow, "shared")));
  EXPECT_TRUE(engine.state().may_speculate(task_named(workflow, "local")));
  EXPECT_FALSE(engine.state().may_speculate(task_named(workflow, "off")));
}

TEST(Speculation, ReadersGetTheFilesOfASecondAttemptThatWins) {
  LaggingRun run(", outputs: [$WEFT_LOCAL/o/$i]", ", read: {inputs: [$WEFT_LOCAL/o/*]}");
  EXPECT_EQ(run.tick(40), "start t.2#2 on a too; ");
  run.engine().on_second_succeeded(kLaggard);
  EXPECT_EQ(run.tick(50), "stop t.2; ");
  EXPECT_EQ(run.end("t.2", Outcome::stopped, 51), "");
  EXPECT_THAT(run.end("t.2", Outcome::success, 51, 2), ::testing::StartsWith("t.2 succeeded; "));
  EXPECT_EQ(run.engine().state().stager.awaited_copies().back().second, std::vector{NodeId{0}});
}

TEST(Speculation, AFailureOfTheFirstAttemptLeavesTheTaskToTheSecond) {
  LaggingRun run;
  run.tick(40);
  EXPECT_EQ(run.end("t.2", Outcome::exit_status, 41), "");
  EXPECT_TRUE(run.engine().is_running({kLaggard, 2}, NodeId{0}));
  EXPECT_EQ(run.end("t.2", Outcome::exit_status, 42, 2), "t.2 failed; ");
}

TEST(Speculation, ASecondAttemptOutlivesTheNodeOfTheFirst) {
  LaggingRun run;
  run.tick(40);
  EXPECT_EQ(run.lose("b", 41), "");
  EXPECT_EQ(run.end("t.2", Outcome::success, 50, 2), "t.2 succeeded; ");
}

TEST(Speculation, ADiscardedAttemptUsesNoRetryAndItsNumberIsNotUsedAgain) {
  LaggingRun run(", retries: 1");
  run.tick(40);
  run.engine().discard_second_attempt(kLaggard, Seconds{41});
  EXPECT_EQ(run.tick(100), "");
  EXPECT_EQ(run.end("t.2", Outcome::exit_status, 101), "start t.2#3 on a; ");
}

TEST(Speculation, CancellingATaskStopsBothAttempts) {
  LaggingRun run;
  run.tick(40);
  EXPECT_EQ(run.cancel("t.2", 41), "stop t.2; stop t.2; ");
  EXPECT_EQ(run.end("t.2", Outcome::stopped, 42), "");
  EXPECT_EQ(run.end("t.2", Outcome::stopped, 42, 2), "t.2 cancelled; ");
}

TEST(Speculation, BothAttemptsKeepToTheDeadline) {
  LaggingRun late;
  late.engine().set_deadline(Seconds{45});
  EXPECT_EQ(late.tick(40), "");
  LaggingRun run;
  run.engine().set_deadline(Seconds{60});
  EXPECT_EQ(run.tick(40), "start t.2#2 on a too; ");
  EXPECT_EQ(run.tick(60), "stop t.2; stop t.2; ");
}

TEST(Speculation, ItTakesOnlyRoomThatNoReadyTaskWants) {
  LaggingRun run("", ", next: {after: t.1, constraint: a}");
  EXPECT_EQ(run.tick(40), "");
  EXPECT_EQ(run.end("next", Outcome::success, 41), "next succeeded; start t.2#2 on a too; ");
}

TEST(Speculation, ItKeepsToMaxParallelAndToCountedResources) {
  for (const std::string limit : {"max_parallel: 1}}", "resources: {db: 1}}}\nresources: {db: 1}"}) {
    EngineRun run("{t: {foreach: {i: 1..2}, speculate: true, " + limit, kTwoNodes, kSpeculating);
    run.tick(0);
    EXPECT_THAT(run.end("t.1", Outcome::success, 10), ::testing::HasSubstr("start t.2#1")) << limit;
    EXPECT_EQ(run.tick(100), "") << limit;
  }
}

TEST(Speculation, TheInputsArriveBeforeTheSecondAttemptStarts) {
  EngineRun run(
      "{w: {constraint: b, outputs: $WEFT_LOCAL/f}, t: {foreach: {i: 1..2}, speculate: true, inputs: "
      "$WEFT_LOCAL/f}}",
      "nodes: {a: {speed: 0.4}, b: {cores: 2, features: b}}", kSpeculating);
  run.tick(0);
  EXPECT_EQ(run.end("w", Outcome::success, 10), "w succeeded; start t.1#1 on b; start t.2#1 on b; ");
  run.end("t.1", Outcome::success, 20);
  // A fresh attempt on the slow node would not end sooner yet.
  EXPECT_EQ(run.tick(60), "");
  EXPECT_EQ(run.tick(500), "send from b to a; ");
  EXPECT_EQ(run.tick(501), "");
  EXPECT_EQ(run.deliver("a", true, 502), "start t.2#2 on a too; ");
}

}  // namespace
}  // namespace weft::test
