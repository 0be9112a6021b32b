#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Outputs : public Sandbox {
 protected:
  /// Every line of the files that weft has kept.
  std::string kept() const { return out("find .weft/kept -type f -exec cat {} + | sort | xargs"); }

  void write_task_that_fails_over_old_files() const {
    write("result", "old\n");
    write("folder/mine", "mine\n");
    write(
        "flow.yaml",
        "tasks: {a: {run: 'test ! -e result; echo half | tee result > folder/new; false', outputs: [result, "
        "folder]}}");
  }

  void fail_seven_times() const {
    write("flow.yaml",
          "tasks: {a: {run: echo $WEFT_ATTEMPT > big; false, outputs: [big], retries: 6, retry_delay: 0}}");
    EXPECT_EQ(sh("weft run flow.yaml").code, 1);
  }
};

TEST_F(Outputs, AFailurePutsTheOldFilesBack) {
  write_task_that_fails_over_old_files();
  EXPECT_EQ(sh("weft run flow.yaml").code, 1);
  EXPECT_EQ(out("cat result folder/*"), "old\nmine");
}

TEST_F(Outputs, AFailureKeepsItsHalfWrittenFiles) {
  write_task_that_fails_over_old_files();
  EXPECT_THAT(sh("weft run flow.yaml").output, HasSubstr("kept in .weft/kept/a/"));
  EXPECT_EQ(kept(), "half half");
}

TEST_F(Outputs, AnOldFileNeverCountsAsWritten) {
  write("result", "old");
  write("flow.yaml", "tasks: {a: {run: 'true', outputs: [result]}}");
  EXPECT_THAT(sh("weft run flow.yaml").output, HasSubstr("missing output 'result'"));
  EXPECT_EQ(read("result"), "old");
}

TEST_F(Outputs, AppendingNeverDoubles) {
  write("flow.yaml", R"(
tasks:
  rows: {run: echo row >> rows, outputs: [rows]}
  loop: {run: echo $WEFT_ITERATION >> iterations, outputs: [iterations], repeat: {until: test $WEFT_ITERATION = 2, max: 3}}
)");
  EXPECT_EQ(out("for run in 1 2 3; do weft run flow.yaml >&2; done; cat rows iterations"), "row\n1\n2");
  EXPECT_EQ(kept(), "");
}

TEST_F(Outputs, OnlyWeftsOwnResultsAreDeletedWhenTheyAreReplaced) {
  write("report", "mine\n");
  write("flow.yaml", "tasks: {a: {run: echo new > report, outputs: [report]}}");
  out("for run in 1 2 3; do weft run flow.yaml; done");
  EXPECT_EQ(kept(), "mine");
}

TEST_F(Outputs, ALoopThatFailsPutsBackWhatWasThere) {
  write("state", "mine\n");
  write(
      "flow.yaml",
      "tasks: {a: {run: echo first > state; weft clean; test $WEFT_ITERATION = 1, outputs: [state], repeat: "
      "{until: "
      "'false', max: 3}}}");
  EXPECT_EQ(sh("weft run flow.yaml").code, 1);
  EXPECT_EQ(read("state"), "mine\n");
  EXPECT_EQ(kept(), "first");
}

TEST_F(Outputs, AppendingToTheUsersFileIsRefusedUnlessItIsUpdated) {
  write("ledger", "old\n");
  write("flow.yaml", R"(
tasks:
  add: {run: echo new >> ledger; test $WEFT_ATTEMPT = 2, outputs: [ledger], retries: 1, retry_delay: 0}
  count: {run: wc -l < ledger > count, inputs: [ledger], outputs: [count]}
)");
  const os::Captured refused = sh("weft run flow.yaml");
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("'updates'"));
  EXPECT_EQ(out("sed -i 's/outputs: .ledger/updates: [ledger/' flow.yaml; weft run flow.yaml >&2; cat ledger "
                "count"),
            "old\nnew\nnew\n3");
}

TEST_F(Outputs, AFailedMoveLosesNoData) {
  write("raw", "only copy\n");
  write("flow.yaml", "tasks: {a: {run: mv raw moved; false, outputs: [moved], retries: 5, retry_delay: 0}}");
  EXPECT_EQ(sh("weft run flow.yaml").code, 1);
  EXPECT_EQ(kept(), "only copy");
}

TEST_F(Outputs, TheUsersFilesStayInAnOutputFolder) {
  write("flow.yaml", "tasks: {a: {run: mkdir -p out; echo $X > out/$X, outputs: [out]}}");
  EXPECT_EQ(
      out("X=1 weft run flow.yaml >&2; echo mine > out/notes; X=2 weft run flow.yaml --resume >&2; ls out"),
      "2\nnotes");
}

TEST_F(Outputs, AFileThatTheUserAddsWhileItsFolderIsWrittenSurvivesALaterOneOfThatName) {
  write("flow.yaml", R"(
tasks:
  a: {run: 'mkdir -p out; echo same > out/same; echo $N > out/$X; until test -e out/notes; do sleep 0.02; done', outputs: [out]}
)");
  out("X=first N=1 weft run flow.yaml >&2 & await test -e out/first; "
      "printf '%-2000000s\\n' mine > notes; mv notes out; wait $!");
  out("for n in 2 3 4; do X=notes N=$n weft run flow.yaml; done");
  EXPECT_EQ(kept(), "1 mine");
}

TEST_F(Outputs, AFileThatTheUserAddsAfterACrashStaysToo) {
  write("flow.yaml",
        "tasks: {a: {run: 'mkdir -p out; echo x >> out/$X; touch started; test $X = 2 || sleep 60', outputs: "
        "[out]}}");
  EXPECT_EQ(
      out(R"(X=1 weft run flow.yaml --node-timeout 3s > /dev/null 2>&1 & await test -e started; kill -KILL $!; wait $! || true
    await test ! -e out; mkdir out; touch -d '+5 seconds' out/notes; X=2 weft run flow.yaml --resume >&2; ls out)"),
      "2\nnotes");
}

TEST_F(Outputs, OneThatHoldsTheWorkflowOrTheRunIsRefused) {
  for (const std::string output : {".", "..", "flow.yaml", "runs", ".weft"}) {
    write("flow.yaml", "tasks: {a: {run: touch ran, outputs: ['" + output + "']}}");
    EXPECT_EQ(sh("weft run flow.yaml --run-dir runs/1").code, 2) << output;
  }
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Outputs, OnlyTheLatestHalfWrittenFilesAreKept) {
  fail_seven_times();
  EXPECT_EQ(kept(), "5 6 7");
}

TEST_F(Outputs, ADryRunOfCleanOnlyCountsTheKeptFiles) {
  fail_seven_times();
  EXPECT_THAT(out("weft clean --dry-run"), HasSubstr("would remove 3 kept files"));
  EXPECT_EQ(kept(), "5 6 7");
}

TEST_F(Outputs, CleanRemovesTheKeptFiles) {
  fail_seven_times();
  EXPECT_THAT(out("weft clean"), HasSubstr("removed 3 kept files"));
  EXPECT_FALSE(exists(".weft/kept"));
}

class TempFiles : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
tasks:
  make: {run: echo 1 > big; echo make >> ran, temp: [big]}
  link: {run: ln -s big link; echo link >> ran, inputs: [big], temp: [link]}
  use: {run: cat link > small; echo use >> ran, inputs: [link], outputs: [small]}
)");
    EXPECT_EQ(rerun_after("true"), "link make use");
  }
};

TEST_F(TempFiles, TheyAreRemovedAfterTheirLastReader) {
  EXPECT_EQ(out("find . -name big -o -name link -type l"), "");
}

TEST_F(TempFiles, TheyAreMadeAgainOnlyForAReaderThatMustRun) {
  EXPECT_EQ(rerun_after("true"), "");
  EXPECT_EQ(rerun_after("rm small"), "link make use");
}

TEST_F(Outputs, ATempFileThatReturnsWithOtherBytesRerunsItsOtherReaders) {
  write("flow.yaml", R"(
tasks:
  draw: {run: echo draw >> ran; date +same > split, temp: [split]}
  use: {foreach: {i: 1..2}, run: cat split > part$i; echo use$i >> ran, inputs: [split], outputs: [part$i]}
)");
  EXPECT_EQ(rerun_after("true"), "draw use1 use2");
  EXPECT_EQ(rerun_after("rm part1"), "draw use1");
  EXPECT_EQ(rerun_after("rm part1; sed -i 's/same/%N/' flow.yaml"), "draw use1 use2");
  EXPECT_EQ(rerun_after("rm part1"), "draw use1 use2");
  EXPECT_EQ(read("part1"), read("part2"));
  EXPECT_EQ(rerun_after("true"), "");
}

TEST_F(Outputs, ATaskEndsOnlyOnceItsOwnProcessesHaveWrittenThem) {
  write("flow.yaml", R"(
tasks:
  behind: {run: 'echo 1 > >(sleep 0.3; cat > late)', outputs: [late]}
  waits: {run: 'exec > >(cat > logged); echo 2; sleep 0.1 & wait', outputs: [logged], timeout: 20s}
  read: {run: cat late logged > both, inputs: [late, logged], outputs: [both]}
)");
  EXPECT_EQ(out("weft run flow.yaml >&2; cat both"), "1\n2");
}

TEST_F(Outputs, TwoBranchesThatBothHoldDoNotMixTheirWrites) {
  write("flow.yaml", R"(
defaults: {when: 'true', run: 'for line in 1 2 3; do echo $WEFT_TASK >> out; sleep 0.05; done', outputs: [out]}
tasks: {a: {}, b: {}}
)");
  EXPECT_EQ(out("weft run flow.yaml --cores 2 >&2; uniq -c out | awk '{print $1}'"), "3");
}

TEST_F(Outputs, NoAttemptStartsBesideAnOrphanedOne) {
  write("flow.yaml",
        "tasks: {a: {run: 'if [ -e pid ]; then ! grep -s ^State:.S /proc/$(cat pid)/status; else echo $$ > "
        "pid; sleep 60; fi; echo 1 >> out', outputs: [out]}}");
  out(R"sh(weft run flow.yaml > /dev/null 2>&1 & await test -s pid
    above=$(ps -o ppid= -p $(cat pid)); all=
    while [ $above != $! ]; do all="$all $above"; above=$(ps -o ppid= -p $above); done
    kill -STOP $! $all; kill -KILL $! $all; wait $! || true
    weft run flow.yaml --resume; gone $(cat pid))sh");
  EXPECT_EQ(read("out"), "1\n");
}

TEST_F(Outputs, ASecondRunIsRefusedOnlyIfItWritesTheSameFiles) {
  write("flow.yaml",
        "tasks: {a: {run: 'touch started; until [ -e go ]; do sleep 0.05; done; echo 1 > out/a', outputs: "
        "[out/a]}}");
  write("rival.yaml", "tasks: {b: {run: mkdir -p out, outputs: [out]}}");
  write("other.yaml", "tasks: {c: {run: touch out/c, outputs: [out/c]}}");
  EXPECT_THAT(out(R"sh(weft run flow.yaml --run-dir first >&2 & await test -e started
    for flow in flow rival; do weft run $flow.yaml 2>&1 || echo $?; done; weft run other.yaml >&2; touch go; wait $!
    weft run flow.yaml >&2)sh"),
              testing::MatchesRegex(
                  "(weft: the run in first is still going, and writes 'out/a' too[^\n]*\n2\n?){2}"));
}

TEST_F(Outputs, TheMembersThatARunGrowsByAreGuardedToo) {
  write("flow.yaml", R"(
tasks:
  list: {run: 'printf "s\nq\n" > list.csv', outputs: [list.csv]}
  each: {foreach: {table: list.csv}, run: 'echo 1 >> $s.out; touch started; until [ -e go ]; do sleep 0.05; done', outputs: [$s.out]}
)");
  write("rival.yaml", "tasks: {b: {run: echo 2 >> q.out, outputs: [q.out]}}");
  EXPECT_THAT(out("weft run flow.yaml >&2 & await test -e started; weft run rival.yaml 2>&1 || true; touch "
                  "go; wait $!"),
              HasSubstr("still going, and writes 'q.out' too"));
}

TEST_F(Outputs, ClosedStandardStreamsDamageNothing) {
  write("flow.yaml", "tasks: {a: {run: echo a | tee a >> ran, outputs: [a]}}");
  out("weft run flow.yaml <&- >&- 2>&-");
  EXPECT_EQ(status()["state"], "succeeded");
  EXPECT_EQ(rerun_after("true"), "");
}

}  // namespace
}  // namespace weft::test
