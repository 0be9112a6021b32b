#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Checkpoints : public Sandbox {
 protected:
  /// The task takes `seconds` to save its state, which is longer than other tasks get to end.
  void write_flow(const std::string& keys, int seconds = 4) const {
    write("flow.yaml", R"(
tasks:
  solve:
    run: |
      if [ -e state ]; then cp state result; exit; fi
      trap 'touch asked; sleep )" +
                           std::to_string(seconds) + R"(; echo saved > state; exit' USR1
      touch started
      while true; do sleep 0.1 || true; done
    updates: state
    outputs: result
)" + keys);
  }
};

TEST_F(Checkpoints, ACancelledTaskSavesItsStateAndAResumeGoesOnFromIt) {
  write_flow("    checkpoint: {signal: USR1, grace: 5m}");
  out("weft run flow.yaml & await test -e started; kill -TERM $!; ! wait $!");
  EXPECT_EQ(read("state"), "saved\n");
  // Its exit status was 0, but it had not finished.
  EXPECT_EQ(task("solve")["state"], "cancelled");
  out("weft run flow.yaml --resume");
  EXPECT_EQ(read("result"), "saved\n");
}

TEST_F(Checkpoints, ARetryAfterATimeoutGoesOnFromTheSavedState) {
  write_flow("    checkpoint: {signal: SIGUSR1, grace: 5m}\n    timeout: 3s\n    retries: 1");
  out("weft run flow.yaml");
  EXPECT_EQ(read("result"), "saved\n");
  EXPECT_EQ(json("weft show solve --json")["attempts"][0]["outcome"], "timeout");
  // The history has the time of both attempts.
  EXPECT_GT(json("weft plan flow.yaml --json")["makespan"], 6);
}

TEST_F(Checkpoints, ASecondCancelEndsTheGrace) {
  write_flow("    checkpoint: {signal: USR1, grace: 1h}", 3600);
  out(R"sh(weft run flow.yaml & run=$!; await test -e started; kill -TERM $run; await test -e asked
           await 'kill -TERM $run 2> /dev/null; gone $run')sh");
  EXPECT_EQ(status()["state"], "cancelled");
  EXPECT_FALSE(exists("state"));
}

TEST_F(Checkpoints, ATaskThatOutlastsItsGraceIsEnded) {
  write_flow("    checkpoint: {signal: USR1, grace: 1s}", 3600);
  out("weft run flow.yaml & await test -e started; weft cancel --task solve; ! wait $!");
  EXPECT_TRUE(exists("asked"));
  EXPECT_EQ(status()["reason"], "its owner cancelled solve");
}

TEST_F(Checkpoints, AMistakeInTheKeyIsNamed) {
  for (const auto& [value, message] : {std::pair("USR1", "write checkpoint: {signal: USR1, grace: 5m}"),
                                       {"{grace: 1m}", "name the signal"},
                                       {"{signal: USER1}", "'USER1' is no signal"},
                                       {"{signal: KILL}", "no program can listen"},
                                       {"{signal: 10, graze: 1m}", "did you mean 'grace'"}}) {
    write_flow(std::string("    checkpoint: ") + value);
    EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace weft::test
