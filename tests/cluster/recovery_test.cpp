#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

class Recovery : public OnCluster {
 protected:
  void SetUp() override {
    OnCluster::SetUp();
    write("flow.yaml", R"(
tasks:
  first: {run: echo first >> ran}
  second: {after: first, run: 'echo second >> ran; if [ ! -e started ]; then touch started; sleep 300; fi'}
)");
  }
};

TEST_F(Recovery, ACancelledRunIsResumedOnceItsJobIsGone) {
  const std::string job = out("sbatch --parsable --dag flow.yaml; await test -e started");
  EXPECT_THAT(sh("sbatch --dag-resume --dag flow.yaml").errors, HasSubstr("still going, in job " + job));
  out("weft cancel " + job + R"sh(; await '[ -z "$(squeue -h)" ]')sh");
  EXPECT_NE(sh("sbatch --dag flow.yaml --dag-resume --comment x --qos none --licenses none").code, 0);
  run_job("sbatch --dag flow.yaml --dag-resume");
  EXPECT_EQ(out("weft submit flow.yaml --resume; sbatch --parsable --dag flow.yaml --dag-resume"), "");
  EXPECT_EQ(read("ran"), "first\nsecond\nsecond\n");
}

TEST_F(Recovery, ASecondRunOnAQueuedOnesFilesIsRefusedUnlessItWaitsForThatOne) {
  write("flow.yaml", "tasks: {a: {run: echo a | tee -a ran > result, outputs: [result]}}");
  const std::string first = out("sbatch --parsable --hold --dag flow.yaml");
  for (const char* second : {"sbatch --dag flow.yaml", "weft run flow.yaml"})
    EXPECT_THAT(sh(second).errors, HasSubstr("(job " + first + ") is queued"));
  out("job=$(sbatch --parsable --dependency afterok:" + first +
      " --dag flow.yaml --dag-resume); scontrol release " + first + "; weft status --watch $job");
  EXPECT_EQ(read("ran"), "a\n");
  EXPECT_EQ(task("a")["up_to_date"], true);
  out(R"sh(scancel $(sbatch --parsable --hold --dag flow.yaml); await '[ -z "$(squeue -h)" ]'; sbatch --hold --dag flow.yaml)sh");
}

TEST_F(Recovery, ACoordinatorThatIsKilledTenTimesRestartsNoTask) {
  write("flow.yaml", R"(
defaults: {run: 'echo $WEFT_TASK > ran.$WEFT_ATTEMPT_ID; . ./$WEFT_TASK'}
tasks:
  make: {outputs: [$WEFT_LOCAL/data], constraint: old}
  long: {inputs: [$WEFT_LOCAL/data], outputs: [result], constraint: fast}
  meanwhile: {after: make, outputs: [$WEFT_LOCAL/more], constraint: old}
  last: {after: long, inputs: [$WEFT_LOCAL/data, $WEFT_LOCAL/more], outputs: [all], constraint: fast}
)");
  write("make", "echo data > $WEFT_LOCAL/data");
  write("long",
        "echo before; cp $WEFT_LOCAL/data result; touch started; until ls | grep -qx go; do sleep 0.2; done; "
        "echo after");
  write("meanwhile",
        "touch waiting; until ls | grep -qx now; do sleep 0.2; done; echo more > $WEFT_LOCAL/more; touch "
        "ended");
  write("last", "cat result $WEFT_LOCAL/data $WEFT_LOCAL/more > all");
  out(R"sh(sbatch --parsable -N3 --dag flow.yaml --dag-give-back off > job; await test -e started; await test -e waiting
           weft status --json | jq '.nodes[].pid' > agents)sh");
  for (int kill = 1; kill <= 10; ++kill) {
    out("pid=$(weft status --json | jq .pid); " +
        std::string(kill == 3 ? "kill -STOP $pid; touch now; await test -e ended; " : "") +
        R"sh(kill -KILL $pid; await "weft status --json | jq -e '.pid != $pid and .tasks[1].state == \"running\"'")sh");
  }
  out("touch go; weft status --watch");
  EXPECT_EQ(out("await test -e all; cat all | xargs; cat ran.* | sort | xargs"),
            "data data more\nlast long make meanwhile");
  EXPECT_EQ(out("weft status --json | jq -c '[.tasks[].attempts]'"), "[1,1,1,1]");
  // Each takeover lasts about a heartbeat, and that time counts.
  EXPECT_GT(json("weft status --json | jq '.tasks[1] | .end - .start'"), 5);
  EXPECT_THAT(out("weft logs long"), HasSubstr("before\nafter"));
  EXPECT_EQ(status()["job_id"], out("cat job"));
  out("for pid in $(cat agents); do await gone $pid; done");
}

TEST_F(Recovery, ACancelEndsATaskThatHasOutlivedItsCoordinator) {
  out(R"sh(sbatch -N2 --dag flow.yaml; await test -e started; pid=$(weft status --json | jq .pid); kill -KILL $pid
           await "weft status --json | jq -e '.pid != $pid and .tasks[1].state == \"running\"'"
           weft cancel $(squeue -h -o %i); await '[ -z "$(squeue -h)" ]')sh");
  EXPECT_EQ(read("ran"), "first\nsecond\n");
  EXPECT_EQ(status()["state"], "cancelled");
  EXPECT_EQ(task("second")["state"], "cancelled");
}

TEST_F(Recovery, ARequeuedJobGoesOnFromItsJournal) {
  out(R"sh(job=$(sbatch --parsable --dag flow.yaml); await test -e started; scontrol requeue $job
           await '[ "$(squeue -h -o %t)" = PD ]'; weft status --json | jq -r .state > between
           scontrol update JobId=$job StartTime=now; weft status --watch $job)sh");
  EXPECT_EQ(read("between") + read("ran"), "pending\nfirst\nsecond\nsecond\n");
}

}  // namespace
}  // namespace weft::test
