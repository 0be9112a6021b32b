// These test --dag-mode=jobs. The job that coordinates takes node3.

#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

class Jobs : public OnCluster {
 protected:
  std::string submit() const { return "sbatch --dag flow.yaml --dag-mode=jobs" + with_speeds(4); }
};

TEST_F(Jobs, EachTaskRunsAsAJobOfItsOwn) {
  write("slow.sh",
        "#!/bin/bash\n#SBATCH -p slow -t 7\ncat $WEFT_LOCAL/made; squeue -h -j $SLURM_JOB_ID -o '%j %P %l "
        "%n'\n");
  write("flow.yaml", R"(
tasks:
  make: {run: '[ $WEFT_ATTEMPT = 2 ]; echo made > $WEFT_LOCAL/made', outputs: [$WEFT_LOCAL/made], retries: 1, constraint: fast}
  use: {script: slow.sh, inputs: [$WEFT_LOCAL/made]}
  both: {run: hostname, nodes: 2, after: use}
)");
  run_job(submit());
  EXPECT_EQ(out("weft logs use"), "made\nuse slow 7:00 node2");
  EXPECT_EQ(out("weft logs both | sort"), "node1\nnode2");
  EXPECT_EQ(task("make")["attempts"], 2);
  EXPECT_EQ(out("weft status --json | jq '[.job_id, .tasks[].job_id] | unique | length'"), "4");
}

TEST_F(Jobs, ALoopsLocalFileIsCarriedFromJobToJob) {
  write("flow.yaml", R"(
tasks:
  loop: {run: echo $WEFT_ITERATION >> $WEFT_LOCAL/n, outputs: [$WEFT_LOCAL/n], repeat: {until: grep -q 2 $WEFT_LOCAL/n, max: 2}}
  each: {foreach: {f: {glob: $WEFT_LOCAL/*}}, run: cp $WEFT_LOCAL/$f .}
)");
  run_job(submit());
  EXPECT_EQ(read("n"), "1\n2\n");
}

TEST_F(Jobs, ATaskThatKillsItsJobFails) {
  write("flow.yaml", "tasks: {t: {run: 'scancel --signal=KILL --full $SLURM_JOB_ID; sleep 300'}}");
  out(submit() + " --dag-run-dir run; ! weft status --watch");
  EXPECT_EQ(task("t")["state"], "failed");
}

TEST_F(Jobs, AResumeInACopyLeavesTheOriginalsJobsAlone) {
  write("one/flow.yaml", "tasks: {t: {run: 'touch started; until [ -e go ]; do sleep 0.1; done'}}");
  const std::string flags = " --dag flow.yaml --dag-mode=jobs --dag-run-dir run --dag-node-timeout 2s";
  out("cd one; sbatch" + flags + "; await test -e started; cp -a ../one ../two");
  out("cd two; touch go; await sbatch --dag-resume" + flags);
  // The copy's own job for the task shows that it has dealt with the earlier ones.
  out(R"sh(await '[ $(squeue -h -n t -t PD,R | wc -l) = 2 ]')sh");
  out("touch one/go; weft status one/run --watch; weft status two/run --watch");
  EXPECT_EQ(out("weft status one/run --json | jq '.tasks[0].attempts'"), "1");
}

TEST_F(Jobs, NoMoreAreInTheQueueThanTheLimit) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..3}, run: 'sleep 1; squeue -h -t PD,R | wc -l >> queued'}}");
  run_job("sbatch --dag flow.yaml --dag-mode=jobs --dag-max-jobs 1" + with_speeds(1.1));
  EXPECT_EQ(read("queued"), "2\n2\n2\n");
}

TEST_F(Jobs, APinIsDroppedWhenTheWaitCostsMoreThanItGains) {
  write("flow.yaml", "tasks: {t: {run: 'true', estimate: 10m}}");
  occupy("node1");
  run_job(submit());
  EXPECT_EQ(task("t")["predicted_node"], "node1");
  EXPECT_EQ(task("t")["node"], "node2");

  write("flow.yaml", "tasks: {t: {run: 'true', estimate: 10h}}");
  EXPECT_EQ(
      out(submit() + R"sh( -Q; await '[ -n "$(squeue -h -n t)" ]'; sleep 11; squeue -h -n t -o '%t %n')sh"),
      "PD node1");
  EXPECT_EQ(task("t")["state"], "pending");
  out(R"sh(weft cancel $(squeue -h -n flow -o %i); await '[ "$(squeue -h -o %j)" = other ]')sh");
  EXPECT_EQ(status()["state"], "cancelled");
}

TEST_F(Jobs, ATaskWhoseJobIsCancelledFailsEvenAfterAChangeOfCoordinator) {
  write("flow.yaml", "tasks: {t: {run: 'flock -n lock sh -c \"touch at$WEFT_ATTEMPT; sleep 300\"'}}");
  out(submit() + R"sh( --dag-node-timeout 2s; await test -e at1; kill -KILL $(weft status --json | jq .pid)
      await test -e at2; scancel -n t; ! weft status --watch)sh");
  EXPECT_THAT(task("t")["cause"].get<std::string>(),
              ::testing::AnyOf(HasSubstr("ended as CANCELLED"), HasSubstr("SIGTERM")));
}

}  // namespace
}  // namespace weft::test
