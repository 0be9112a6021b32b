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

TEST_F(Recovery, AKilledCoordinatorIsReplacedInItsJob) {
  out(R"sh(sed -i 's/; fi/; else until [ -e go ]; do sleep 0.1; done; fi/' flow.yaml
           job=$(sbatch --parsable -N3 --dag flow.yaml --dag-node-timeout 3s); await test -e started
           old=$(weft status --json | jq '.pid, .nodes[].pid'); kill -KILL ${old%%$'\n'*}
           for pid in $old; do await gone $pid; done; touch go; weft status --watch $job; echo $job > job)sh");
  EXPECT_EQ(read("ran"), "first\nsecond\nsecond\n");
  EXPECT_EQ(status()["job_id"], out("cat job"));
}

TEST_F(Recovery, ARequeuedJobGoesOnFromItsJournal) {
  out(R"sh(job=$(sbatch --parsable --dag flow.yaml); await test -e started; scontrol requeue $job
           await '[ "$(squeue -h -o %t)" = PD ]'; weft status --json | jq -r .state > between
           scontrol update JobId=$job StartTime=now; weft status --watch $job)sh");
  EXPECT_EQ(read("between") + read("ran"), "pending\nfirst\nsecond\nsecond\n");
}

}  // namespace
}  // namespace weft::test
