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

TEST_F(Checkpoints, ATaskThatGoesOnKeepsItsOutputsAndIsNotAskedWhenAgain) {
  write("flow.yaml", R"(
tasks:
  solve:
    when: test ! -e state
    run: |
      if [ -e state ]; then echo second >> result; exit; fi
      echo first >> result
      (trap 'echo saving; echo saved > state; exit' USR1; while true; do sleep 0.1 || true; done) | cat
    updates: state
    outputs: result
    checkpoint: {signal: USR1}
    timeout: 3s
    retries: 1
)");
  out("weft run flow.yaml");
  EXPECT_EQ(read("result"), "first\nsecond\n");
  out("rm state; weft run flow.yaml");
  EXPECT_EQ(read("result"), "first\nsecond\n");
}

/// Its first attempt runs `$LOSS` between two lines of its output.
constexpr std::string_view kAppender = R"(
tasks:
  solve:
    run: |
      test -e state || echo first >> result
      if [ ! -e lost ]; then touch lost; eval "$LOSS"; sleep 300; fi
      echo second >> result
    updates: state
    outputs: result
    checkpoint: {signal: USR1}
)";

TEST_F(Checkpoints, OutputsStayWithTheCheckpointOfALostAttempt) {
  write("flow.yaml", std::string(kAppender));
  out("touch lost; weft run flow.yaml; rm lost; echo edited >> result");
  out("LOSS='echo saved > state; kill -KILL $PPID' weft run flow.yaml");
  EXPECT_EQ(read("result"), "first\nsecond\n");
  EXPECT_EQ(out("find .weft/kept -name result | xargs cat | xargs"), "first second edited");
}

TEST_F(Checkpoints, OutputsStayWithTheCheckpointIfTheCoordinatorIsLost) {
  write("flow.yaml", std::string(kAppender));
  out(R"(export LOSS='echo saved > state'; weft run flow.yaml & await test -s state; kill -KILL $!; ! wait $!
         weft run flow.yaml --resume)");
  EXPECT_EQ(read("result"), "first\nsecond\n");
}

TEST_F(Checkpoints, TheTaskStartsOverIfItsUnfinishedOutputIsRemoved) {
  write("flow.yaml", std::string(kAppender));
  out("export LOSS='echo saved > state; exit 1'; ! weft run flow.yaml; rm result");
  EXPECT_THAT(out("LOSS='echo saved > state; exit 1' weft run flow.yaml --resume"),
              HasSubstr("its unfinished output 'result' is gone"));
  EXPECT_EQ(read("result"), "first\nsecond\n");
}

TEST_F(Checkpoints, ALostAttemptThatSavedNothingLeavesNoOutputs) {
  write("flow.yaml", std::string(kAppender));
  out("LOSS='kill -KILL $PPID' weft run flow.yaml");
  EXPECT_EQ(read("result"), "first\nsecond\n");
}

TEST_F(Checkpoints, AChangedInputMakesTheTaskStartOver) {
  write("flow.yaml", R"(
tasks:
  solve:
    run: test -e state || cp in state; test -e mended; cp state result
    inputs: in
    updates: state
    outputs: result
    checkpoint: {signal: USR1}
)");
  out("echo A > in; ! weft run flow.yaml; echo old > state; touch mended; weft run flow.yaml --resume");
  EXPECT_EQ(read("result"), "old\n");
  EXPECT_THAT(out("echo B > in; weft run flow.yaml --resume"),
              HasSubstr("its old checkpoint 'state' is kept"));
  EXPECT_EQ(read("result"), "B\n");
  EXPECT_EQ(out("find .weft/kept -name state | xargs cat"), "old");
}

TEST_F(Checkpoints, ASignalFromOutsideNeverMakesAnUnfinishedTaskSucceed) {
  write_flow("    checkpoint: {signal: USR1}", 0);
  out(R"sh(weft run flow.yaml & await test -e started; kill -USR1 $(weft status --json | jq .nodes[0].pid); wait $!)sh");
  EXPECT_EQ(out("weft show solve --json | jq -r '.attempts[].outcome' | xargs"), "stopped success");
}

TEST_F(Checkpoints, AScriptThatSavesBeforeItsTimeoutHasNotSucceeded) {
  write("job.sh",
        "#!/bin/bash\n#SBATCH -t 1 --signal=B:USR1@57\ntrap 'touch state; exit' USR1; sleep 300 & wait\n");
  write("flow.yaml", "tasks: {solve: {script: job.sh, updates: state}}");
  EXPECT_THAT(sh("weft run flow.yaml").output, HasSubstr("asked to save its state before its timeout"));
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
