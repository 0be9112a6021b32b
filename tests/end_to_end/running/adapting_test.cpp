#include "tests/support/parsing.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Adapting : public Sandbox {
 protected:
  Adapting() { write("site.yaml", "nodes: {p: {}, q: {}}"); }

  Json plan(const std::string& flags = "") const { return json("weft plan flow.yaml --json " + flags); }
};

TEST_F(Adapting, ARunTeachesTheNextUntilTheCommandIsAnother) {
  write("flow.yaml", "tasks: {a: {run: sleep 0.3}}");
  write("fast.yaml", "nodes: {n: {speed: 100}}");
  EXPECT_THAT(out("weft run flow.yaml"), HasSubstr("from a guess"));
  const Json next = plan("--platform fast.yaml");
  EXPECT_EQ(next["basis"], "1 earlier run");
  EXPECT_GT(next["makespan"], 0.25);
  EXPECT_LT(next["range"]["p10"], next["makespan"]);
  EXPECT_GT(next["range"]["p90"], next["makespan"]);
  EXPECT_EQ(plan("--history off")["basis"], "a guess");
  write("flow.yaml", "tasks: {a: {run: sleep 0.2}}");
  EXPECT_GT(plan("--platform fast.yaml")["range"]["p90"], next["range"]["p90"]);
  write("flow.yaml", "tasks: {a: {run: sort table}}");
  EXPECT_EQ(plan()["basis"], "a guess");
}

TEST_F(Adapting, RunsAtOneTimeAreAllRemembered) {
  write("flow.yaml", "tasks: {a: {run: 'true'}}");
  out("for _ in 1 2 3 4 5; do weft run flow.yaml & done; wait");
  EXPECT_EQ(plan()["basis"], "5 earlier runs");
}

TEST_F(Adapting, WorkLeavesANodeThatIsHeldUp) {
  write("flow.yaml", R"(
tasks:
  stuck: {estimate: 20ms, timeout: 60s, run: 'until weft status --explain | grep -q REPLAN && [ $(ls done | wc -l) = 8 ]; do sleep 0.05; done'}
  quick: {estimate: 10ms, foreach: {i: 1..8}, run: touch done/$i, outputs: [done/$i]}
)");
  out("weft run flow.yaml --platform site.yaml --algorithm heft");
  const Json run = status();
  EXPECT_THAT(out("weft status --explain"), HasSubstr(run["replans"][0]["reason"].get<std::string>()));
  EXPECT_EQ(out("weft status --json | jq '[.tasks[1:][].node] | unique | length'"), "1");
  EXPECT_EQ(out("weft status --json | jq '[.tasks[1:][].predicted_node] | unique | length'"), "2");
}

class Simulating : public Adapting {
 protected:
  void SetUp() override {
    write("flow.yaml", "tasks: {a: {run: touch ran, foreach: {i: 1..20}, estimate: 10}}");
  }

  const std::string simulate_ = "weft simulate flow.yaml --platform site.yaml ";
};

TEST_F(Simulating, WithNoNoiseItTakesAsLongAsPredicted) {
  const Json exact = json(simulate_ + "--json");
  EXPECT_EQ(exact["makespan"], exact["predicted_makespan"]);
}

TEST_F(Simulating, TheSeedDecidesTheNoise) {
  EXPECT_EQ(out(simulate_ + "--noise 0.5 --seed 2"), out(simulate_ + "--noise 0.5 --seed 2"));
  EXPECT_NE(out(simulate_ + "--noise 0.5 --seed 2"), out(simulate_ + "--noise 0.5 --seed 3"));
}

TEST_F(Simulating, ASlowNodeMakesItLonger) {
  EXPECT_NEAR(json(simulate_ + "--json --replan off --slow-node p=0.5@50s")["makespan"], 150, 0.1);
}

TEST_F(Simulating, FailuresMakeItFail) { EXPECT_EQ(sh(simulate_ + "--failures 1").code, 1); }

TEST_F(Simulating, ItRunsNoTask) {
  out(simulate_);
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Simulating, ABadConditionIsRefused) {
  for (const std::string bad :
       {"--noise -1", "--failures 2", "--slow-node r=1", "--slow-link p", "--replan no"})
    EXPECT_EQ(sh(simulate_ + bad).code, 2) << bad;
}

TEST_F(Adapting, AReplayRunsAScaledTrace) {
  write("diamond.xml", sample("diamond.xml"));
  out("weft run diamond.xml --replay --platform site.yaml --replan off");
  const Json run = status();
  EXPECT_GT(run["transferred_bytes"], 0);
  EXPECT_NEAR(run["predicted_makespan"], 0.17, 0.02);
  EXPECT_GT(task("right")["cpu_seconds"], 0.01);
  EXPECT_EQ(out("ls"), "diamond.xml\nsite.yaml\nweft-runs");
}

TEST_F(Adapting, AWorkflowWithCommandsCannotBeReplayed) {
  write("flow.yaml", "tasks: {a: {run: touch ran}}");
  EXPECT_EQ(sh("weft run flow.yaml --replay").code, 2);
}

}  // namespace
}  // namespace weft::test
