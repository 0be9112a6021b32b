#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Resume : public Sandbox {
 protected:
  Resume() {
    write("source", "1");
    write("flow.yaml", R"(
defaults: {run: 'echo $WEFT_TASK $WEFT_ATTEMPT; echo $WEFT_TASK >> ran; echo x$X | tee $WEFT_LOCAL/a > $WEFT_TASK.out'}
tasks:
  a: {inputs: [source], outputs: [a.out, $WEFT_LOCAL/a]}
  b: {inputs: [a.out], outputs: [b.out]}
  c: {inputs: [b.out], outputs: [c.out]}
  d: {inputs: [$WEFT_LOCAL/a], outputs: [d.out], after: c}
  e: {outputs: [e.out]}
)");
  }

  void run_once() const { out("weft run flow.yaml --cores 1"); }
  std::string rerun_after_changing_b() const {
    run_once();
    return rerun_after("sed -i 's/^  b: {/&env: {X: 1}, /' flow.yaml");
  }

  static constexpr const char* kReplaceTask = "sed -i 's/^tasks:/&\\n  new: {after: e}/; /^  d:/d' flow.yaml";
};

TEST_F(Resume, AChangeThatCannotAffectAResultRerunsNothing) {
  run_once();
  EXPECT_EQ(rerun_after("sed -i 's/^  e: {/&retries: 3, memory: 1M, estimate: 1h, /' flow.yaml"), "");
  EXPECT_EQ(out("ls weft-runs | wc -l"), "1");
}

TEST_F(Resume, ItRerunsAllThatAChangeReaches) { EXPECT_EQ(rerun_after_changing_b(), "a b c d"); }

TEST_F(Resume, ItSaysWhyEachTaskRunsAgain) {
  rerun_after_changing_b();
  EXPECT_THAT(read("said"),
              AllOf(HasSubstr("b will run: its variable X changed"), HasSubstr("c will run: it depends on b"),
                    HasSubstr("a will run: its output '$WEFT_LOCAL/a' is gone")));
  EXPECT_EQ(task("c")["rerun_reason"], "its input 'b.out' changed");
}

TEST_F(Resume, OnlyTheNewTaskRunsWhenOneReplacesAnother) {
  run_once();
  EXPECT_EQ(rerun_after(kReplaceTask), "new");
}

TEST_F(Resume, AWorkflowWithNoTaskInCommonIsRefused) {
  run_once();
  EXPECT_THAT(sh("echo 'tasks: {z: {run: x}}' > other.yaml; weft run other.yaml --resume --run-dir $(ls -d "
                 "weft-runs/* | head -n 1)")
                  .errors,
              HasSubstr("no task in common"));
}

TEST_F(Resume, EveryViewShowsARunWithTasksThatWereUpToDate) {
  rerun_after_changing_b();
  rerun_after(kReplaceTask);
  EXPECT_EQ(task("e")["up_to_date"], true);
  EXPECT_EQ(out("weft logs e"), "e 1");
  out("weft status --all; weft history; weft report -o run.html; weft report -o run.csv; for format in "
      "perfetto wfformat; do weft report --format $format -o run.json; done");
}

class ResumeByContent : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
tasks:
  upper: {run: tr a-z A-Z < source > upper; echo upper >> ran, inputs: [source], outputs: [upper]}
  copy: {run: cp upper copy; echo copy >> ran, inputs: [upper], outputs: [copy]}
)");
    EXPECT_EQ(rerun_after("echo a > source"), "copy upper");
  }
};

TEST_F(ResumeByContent, ATouchRerunsNothing) { EXPECT_EQ(rerun_after("touch source upper copy"), ""); }

TEST_F(ResumeByContent, ARerunThatGivesTheSameBytesStopsThere) {
  EXPECT_EQ(rerun_after("echo A > source"), "upper");
}

TEST_F(ResumeByContent, AnEditCountsEvenIfItKeepsTheFilesTime) {
  EXPECT_EQ(rerun_after("touch -r source time; echo B > source; touch -r time source"), "copy upper");
}

TEST_F(Resume, APlainRunRunsEverything) {
  run_once();
  EXPECT_EQ(out("rm ran e.out; weft run flow.yaml >&2; wc -l < ran"), "5");
}

TEST_F(Resume, APlainRunSaysWhatAResumeWouldSkip) {
  run_once();
  EXPECT_THAT(out("rm e.out; weft run flow.yaml 2>&1"), HasSubstr("would skip 4 of 5 tasks"));
}

TEST_F(Resume, AWorkflowMayAskToBeResumedByDefault) {
  run_once();
  EXPECT_EQ(out("echo 'resume: true' >> flow.yaml; rm ran e.out; weft run flow.yaml >&2; cat ran"), "e");
  EXPECT_EQ(out("rm ran; weft run flow.yaml --no-resume >&2; wc -l < ran"), "5");
}

TEST_F(Resume, ACopyOrAMoveOfTheProjectIsUpToDate) {
  out("mkdir first; mv flow.yaml source first; cd first; weft run flow.yaml; rm ran");
  out("cp -a first same; cp -r first newer; mv first moved");
  EXPECT_EQ(out("for copy in same newer moved; do (cd $copy; rm e.out; weft run flow.yaml --resume >&2; cat "
                "ran); done"),
            "e\ne\ne");
}

TEST_F(Resume, AnOutputThatIsMissingOrEditedIsMadeAgainUnlessItIsAccepted) {
  run_once();
  EXPECT_EQ(rerun_after("rm e.out"), "e");
  EXPECT_EQ(rerun_after("echo mine > e.out"), "e");
  EXPECT_THAT(read("said"), HasSubstr("its output 'e.out' is not as it left it"));
  EXPECT_EQ(out("cat .weft/kept/e/*/e.out"), "mine");
  EXPECT_EQ(rerun_after("echo mine > b.out; weft accept b.out >&2"), "a c d");
  EXPECT_EQ(read("b.out"), "mine\n");
  EXPECT_EQ(rerun_after("ln -s . alias; echo mine > d.out; rm e.out; weft accept alias/d.out . >&2"), "e");
  EXPECT_EQ(rerun_after("true"), "");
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
  EXPECT_EQ(task("c")["rerun_reason"], "its command changed");
  EXPECT_EQ(status()["incidents"].size(), 0);
  EXPECT_EQ(out("ls weft-runs | wc -l"), "1");
  EXPECT_EQ(status()["state"], "succeeded");
}

TEST_F(Resume, ItNeverRunsBesideAnEarlierCoordinatorOrItsTasks) {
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

TEST_F(Resume, ADamagedRecordRerunsWhatItLost) {
  run_once();
  EXPECT_THAT(rerun_after("truncate -s 60 .weft/record/*"), HasSubstr("a b c d e"));
}

TEST_F(Resume, ADamagedJournalRunsNothing) {
  run_once();
  const os::Captured damaged =
      sh("rm ran e.out; run=$(ls -d weft-runs/* | head -n 1); printf XX | dd of=$run/journal bs=1 seek=400 "
         "conv=notrunc; weft run flow.yaml --resume --run-dir $run");
  EXPECT_EQ(damaged.code, 2);
  EXPECT_THAT(damaged.errors, HasSubstr("damaged at byte"));
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Resume, ARecordOrJournalThatCannotGrowStopsTheRunWithItsCause) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..200}, run: echo $i >> ran}}");
  const os::Captured full =
      sh("(ulimit -f 20; exec weft run flow.yaml) 2>&1 | tail -n 2; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(full.code, 1);
  EXPECT_THAT(full.output, AllOf(HasSubstr(": File too large"), HasSubstr("--resume")));
  out("weft run flow.yaml --resume");
  EXPECT_EQ(out("sort -u ran | wc -l"), "200");
  EXPECT_LT(json("wc -l < ran"), 280);
}

TEST_F(Resume, ALogThatCannotGrowStopsTheRunWithoutFailingATask) {
  write("flow.yaml", "tasks: {chatty: {run: test -e quiet || yes}}");
  EXPECT_THAT(sh("ulimit -f 2000; weft run flow.yaml").output, HasSubstr(".log: File too large"));
  EXPECT_EQ(task("chatty")["state"], "cancelled");
  EXPECT_EQ(out("weft logs chatty | uniq"), "y");
  out("touch quiet; weft run flow.yaml --resume");
}

}  // namespace
}  // namespace weft::test
