#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Speculation : public Sandbox {
 protected:
  /// The two attempts of `work.2` run these commands, and write their names to a file that `read` copies.
  void write_flow(const std::string& first, const std::string& second) const {
    write("steps.sh",
          std::string(kShellFunctions) + "first() { " + first + "; }\nsecond() { " + second + "; }\n");
    write("flow.yaml", R"(
tasks:
  make: {run: echo seed > $WEFT_LOCAL/seed, outputs: $WEFT_LOCAL/seed, estimate: 0.1s}
  work:
    foreach: {i: 1..2}
    speculate: true
    estimate: 0.1s
    inputs: $WEFT_LOCAL/seed
    outputs: $WEFT_LOCAL/out$i
    run: |
      . ./steps.sh
      name=first; test $WEFT_ATTEMPT = 1 || name=second
      echo $name $(cat $WEFT_LOCAL/seed) | tee $WEFT_LOCAL/out$i
      test $i = 2 || exit 0
      echo $WEFT_NODE > $name.node; echo $PPID > $name.agent; echo $$ > $name.pid
      $name
  read:
    inputs: $WEFT_LOCAL/out2
    outputs: result
    run: |
      cp $WEFT_LOCAL/out2 result
      cat $(find disk -name out2) | sort -u > copies
)");
  }

  void run_flow(const std::string& first, const std::string& second) const {
    write_flow(first, second);
    out(kRun);
  }

  void expect_winner(const std::string& name) const {
    EXPECT_EQ(read("result"), name + " seed\n");
    EXPECT_EQ(read("copies"), name + " seed\n");
    EXPECT_EQ(out("weft logs work.2"), name + " seed");
    EXPECT_EQ(task("work.2")["node"], out("cat " + name + ".node"));
    EXPECT_NE(read("first.node"), read("second.node"));
    out("gone $(cat first.pid) && gone $(cat second.pid)");
  }

  Json outcomes() const { return json("weft show work.2 --json | jq '[.attempts[].outcome]'"); }

  static constexpr const char* kRun = "weft run flow.yaml --agents 2 --cores 1 --local-dir disk";
};

TEST_F(Speculation, ATaskThatHangsOnOneNodeSucceedsOnAnother) {
  run_flow("sleep 300", "true");
  expect_winner("second");
  EXPECT_EQ(outcomes(), Json::array({"stopped", "success"}));
  EXPECT_THAT(out("weft status"),
              AllOf(HasSubstr("work.2 lags after"), HasSubstr("has the result of its second attempt")));
  EXPECT_THAT(out("weft show work.2"), HasSubstr("its second attempt succeeded"));
  EXPECT_THAT(out("weft status --explain"), Not(HasSubstr("the loss of")));
  EXPECT_THAT(out(std::string(kRun) + " --resume 2>&1"), HasSubstr("all is up to date"));
}

TEST_F(Speculation, AFirstAttemptThatEndsAfterAllIsAccepted) {
  run_flow("await test -s second.pid", "sleep 300");
  expect_winner("first");
  EXPECT_EQ(outcomes(), Json::array({"success"}));
}

TEST_F(Speculation, ASecondAttemptThatFailsCostsNothing) {
  run_flow("await 'weft status | grep \"does without\"' > /dev/null", "exit 3");
  expect_winner("first");
  EXPECT_EQ(outcomes(), Json::array({"success"}));
}

TEST_F(Speculation, TheSecondAttemptGoesOnIfTheFirstFails) {
  run_flow("await test -s second.pid; exit 3", "await 'weft status | grep \"is left with\"' > /dev/null");
  expect_winner("second");
  EXPECT_EQ(outcomes(), Json::array({"stopped", "success"}));
}

TEST_F(Speculation, TheSecondAttemptGoesOnIfTheNodeOfTheFirstIsLost) {
  run_flow("sleep 300",
           "kill -KILL $(cat first.agent); await 'weft status | grep \"is left with\"' > /dev/null");
  EXPECT_EQ(read("result"), "second seed\n");
  EXPECT_EQ(outcomes(), Json::array({"lost_node", "success"}));
}

TEST_F(Speculation, CancellingTheTaskStopsBothAttempts) {
  write_flow("sleep 300", "sleep 300");
  out("echo \"  other: {run: '. ./steps.sh; await test -e asked'}\" >> flow.yaml");
  out("weft run flow.yaml --agents 2 --cores 2 & await test -s second.pid; weft cancel --task work.2; touch "
      "asked; ! wait $!");
  EXPECT_EQ(task("work.2")["state"], "cancelled");
  out("gone $(cat first.pid) && gone $(cat second.pid)");
}

TEST_F(Speculation, AScriptWithAnOutputFileIsRefused) {
  write("job.sh", "#!/bin/bash\n#SBATCH -o job.out\ntrue\n");
  write("flow.yaml", "tasks: {a: {script: job.sh, speculate: true}}");
  EXPECT_THAT(out("! weft check flow.yaml 2>&1"), HasSubstr("is a script with an output file"));
}

}  // namespace
}  // namespace weft::test
