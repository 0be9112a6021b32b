#include "weft/testing/sandbox.hpp"

namespace weft::test {
namespace {

class Resume : public Sandbox {
 protected:
  Resume() {
    write("source", "1");
    write("flow.yaml", R"(
defaults: {run: 'echo $WEFT_TASK $WEFT_ATTEMPT; echo $WEFT_TASK >> ran; echo x | tee $WEFT_LOCAL/a > $WEFT_TASK.out'}
tasks:
  a: {inputs: [source], outputs: [a.out, $WEFT_LOCAL/a]}
  b: {inputs: [a.out], outputs: [b.out]}
  c: {inputs: [b.out], outputs: [c.out]}
  d: {inputs: [$WEFT_LOCAL/a], outputs: [d.out], after: c}
  e: {outputs: [e.out]}
)");
  }

  /// The tasks that a resumed run runs after this was done.
  std::string rerun_after(const std::string& change) const {
    return out(": > ran; " + change + "; weft run flow.yaml --resume > summary 2> said; sort ran | xargs");
  }
  void run_once() const { out("weft run flow.yaml --cores 1"); }
};

TEST_F(Resume, ItRerunsWhatChangedAndAllThatDependsOnItAndSaysWhy) {
  run_once();
  const Json predicted = status()["predicted_makespan"];
  EXPECT_EQ(rerun_after("sed -i 's/^  e: {/&retries: 3, memory: 1M, estimate: 1h, /' flow.yaml"), "");
  EXPECT_EQ(rerun_after("sed -i 's/^  b: {/&env: {X: 1}, /' flow.yaml"), "a b c d");
  EXPECT_THAT(read("said"),
              AllOf(HasSubstr("b will run: its command, variables"), HasSubstr("c will run: it depends on b"),
                    HasSubstr("a will run: its output '$WEFT_LOCAL/a' is lost, and d needs it")));
  EXPECT_EQ(rerun_after("echo 2 > source"), "a b c d");
  EXPECT_EQ(task("a")["rerun_reason"], "an input of its changed");
  EXPECT_EQ(rerun_after("sed -i 's/^tasks:/&\\n  new: {after: e}/; /^  d:/d' flow.yaml"), "new");
  EXPECT_THAT(read("said"), HasSubstr("no longer has 1 task that had succeeded, such as d"));
  EXPECT_THAT(
      sh("echo 'tasks: {z: {run: x}}' > other.yaml; weft run other.yaml --resume --run-dir weft-runs/*")
          .errors,
      HasSubstr("no task in common"));
  EXPECT_EQ(out("weft logs e; weft logs b; weft logs b --attempt 2"), "e 1\nb 3\nb 2");
  EXPECT_EQ(status()["predicted_makespan"], predicted);
  EXPECT_EQ(out("ls weft-runs | wc -l"), "1");
}

TEST_F(Resume, ALostOutputIsMadeAgainOnlyIfItIsAResultOrIsNeeded) {
  run_once();
  EXPECT_EQ(rerun_after("rm b.out"), "");
  EXPECT_EQ(rerun_after(": > e.out"), "e");
  EXPECT_EQ(rerun_after("rm c.out"), "b c");
  EXPECT_EQ(task("d")["attempts"], 1);
}

TEST_F(Resume, ARerunClearsWhatItsTaskMadeButNotAFileThatWasThereBefore) {
  write("table", "mine\n");
  write("flow.yaml",
        "tasks: {a: {run: 'mkdir made; echo $X | tee -a table >> fresh', env: {X: 1}, outputs: [table, made, "
        "fresh]}}");
  out("sleep 0.1; weft run flow.yaml; sed -i 's/X: 1/X: 2/' flow.yaml");
  if (out("stat -c %W fresh") == "0") GTEST_SKIP() << "this file system keeps no birth times";
  out("weft run flow.yaml --resume");
  EXPECT_EQ(read("table") + read("fresh"), "mine\n1\n2\n2\n");
}

TEST_F(Resume, AnInputThatIsGoneMattersOnlyToATaskThatMustRun) {
  run_once();
  EXPECT_EQ(rerun_after("rm source e.out"), "e");
  EXPECT_THAT(sh("rm d.out; weft run flow.yaml --resume").errors,
              HasSubstr("the input 'source' does not exist"));
}

TEST_F(Resume, AMendedFailureRunsWithWhatItBlocked) {
  out("cp flow.yaml mended; sed -i 's/^  c: {/&run: exit 3, /' flow.yaml");
  EXPECT_THAT(sh("weft run flow.yaml --cores 1").output, HasSubstr("--resume --run-dir weft-runs/flow-"));
  EXPECT_EQ(rerun_after("cp mended flow.yaml"), "a c d");
  EXPECT_EQ(task("c")["rerun_reason"], "it failed");
  EXPECT_EQ(status()["state"], "succeeded");
}

TEST_F(Resume, ItIsRefusedWhileTheCoordinatorLivesAndWaitsForTheTasksOfADeadOne) {
  write("flow.yaml", R"(
tasks:
  done: {run: echo done >> ran}
  slow:
    after: done
    outputs: [result]
    run: |
      echo $WEFT_ATTEMPT >> result
      if [ -e pid ]; then ! kill -0 $(cat pid); else trap '' TERM; echo $$ > pid; sleep 300; fi
)");
  const std::string refusal = out(R"(weft run flow.yaml > /dev/null 2>&1 & await test -s pid
    weft run flow.yaml --resume 2>&1 || echo $?; kill -KILL $!; wait $! || weft run flow.yaml --resume >&2)");
  EXPECT_THAT(refusal, AllOf(HasSubstr("is still going"), testing::EndsWith("\n2")));
  EXPECT_EQ(read("ran") + read("result"), "done\n2\n");
  EXPECT_THAT(out("weft status"), HasSubstr("was lost"));
}

TEST_F(Resume, WithNothingToResumeOrADamagedJournalItRunsNothing) {
  EXPECT_THAT(sh("weft run flow.yaml --resume").errors, HasSubstr("no run of flow.yaml"));
  EXPECT_THAT(sh("weft run flow.yaml --resume --run-dir typo").errors, HasSubstr("holds no run"));
  run_once();
  const os::Captured damaged =
      sh("rm ran; printf XX | dd of=$(echo weft-runs/*/journal) bs=1 seek=400 conv=notrunc; weft run "
         "flow.yaml --resume");
  EXPECT_EQ(damaged.code, 2);
  EXPECT_THAT(damaged.errors, HasSubstr("damaged at byte"));
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Resume, AJournalThatCannotGrowStopsTheRunWithItsCause) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..200}, run: echo $i >> ran}}");
  const os::Captured full =
      sh("(ulimit -f 20; exec weft run flow.yaml) 2>&1 | tail -n 2; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(full.code, 1);
  EXPECT_THAT(full.output, AllOf(HasSubstr("/journal: File too large"), HasSubstr("--resume")));
  out("weft run flow.yaml --resume");
  EXPECT_EQ(out("sort -u ran | wc -l"), "200");
  EXPECT_LT(json("wc -l < ran"), 280);
}

TEST_F(Resume, ALogThatCannotGrowStopsTheRunAndBlamesNoTask) {
  write("flow.yaml", "tasks: {chatty: {run: test -e quiet || yes}}");
  EXPECT_THAT(sh("ulimit -f 2000; weft run flow.yaml").output, HasSubstr(".log: File too large"));
  EXPECT_EQ(task("chatty")["state"], "cancelled");
  EXPECT_EQ(out("weft logs chatty | uniq"), "y");
  out("touch quiet; weft run flow.yaml --resume");
}

}  // namespace
}  // namespace weft::test
