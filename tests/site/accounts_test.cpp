#include "tests/site/in_job.hpp"

namespace weft::test {
namespace {

class Accounts : public InJob {
 protected:
  void SetUp() override {
    InJob::SetUp();
    write("burn", R"(while read -ra stat < /proc/self/stat; ((stat[13] + stat[14] < 50)); do :; done)");
  }

  /// Starts a run on three nodes whose last task needs only one, and goes on until the file `go` exists.
  std::string start_narrowing_run(const std::string& flags = "") const {
    write("flow.yaml", R"(
tasks:
  part: {foreach: {i: 1..3}, run: echo $i > $WEFT_LOCAL/$i; bash burn, outputs: [$WEFT_LOCAL/$i], estimate: 1s}
  tail:
    inputs: [$WEFT_LOCAL/*]
    estimate: 100h
    run: |
      dd if=/dev/zero bs=100M count=1 | { head -c1; touch holding; until [ -e go ]; do sleep 0.2; done; wc -c; }
      cat $WEFT_LOCAL/? > sum; srun hostname >> sum
)");
    return out(std::string(kSubmit) + "--parsable -N3 -c1 --mem=400 " + flags + "; await test -e holding");
  }

  /// Gives a field of the job's first record, which is the one that seff reads, once its agents' step is in.
  std::string accounted(const std::string& job, const std::string& field) const {
    return out("job=" + job +
               R"sh(; await '[ -z "$(squeue -h)" ] && sacct -nPj $job.0 -o State | grep -q COMPLETED'
        sacct -nPj $job -o )sh" +
               field + " | head -1");
  }

  double processor_seconds(const std::string& job) const {
    const std::string total = accounted(job, "TotalCPU");
    return (60 * std::stod(total)) + std::stod(total.substr(total.find(':') + 1));
  }

  /// The coordinator looks for spare nodes every five seconds.
  void let_it_look_for_spare_nodes() const { out("sleep 5.5"); }
};

TEST_F(Accounts, ARunThatHasSpareNodesIsAccountedInFull) {
  const std::string job = start_narrowing_run("--acctg-freq=task=1");
  let_it_look_for_spare_nodes();
  out("touch go; weft status --watch");
  EXPECT_EQ(accounted(job, "State"), "COMPLETED");
  EXPECT_THAT(processor_seconds(job), ::testing::AllOf(::testing::Ge(1.5), ::testing::Lt(6)));
  EXPECT_NEAR(std::stod(out("sacct -nP --units=M -j " + job + ".0 -o MaxRSS")), 130, 30);
}

TEST_F(Accounts, AScriptsFirstRunIsPredictedFromTheUsersEarlierJobs) {
  write("fit.sh", "#!/bin/bash\n#SBATCH -J fitting -t 5 --mem=50\nsleep 3\n");
  write("flow.yaml", "tasks: {fit: {script: fit.sh}, new: {script: fit2.sh}}");
  out(R"(sed s/fitting/never/ fit.sh > fit2.sh; job=$(sbatch --parsable fit.sh)
         await "sacct -nXj $job -o State | grep -q COMPLETED")");
  const auto seconds_of = [&](const std::string& name) {
    const Json task = task_in(json("weft plan flow.yaml --json"), name);
    return task["end"].get<double>() - task["start"].get<double>();
  };
  EXPECT_GE(seconds_of("fit"), 2.5);
  // Slurm is asked once, even about a script that it did not know.
  out(R"(job=$(sbatch --parsable fit2.sh); await "sacct -nXj $job -o State | grep -q COMPLETED")");
  EXPECT_EQ(out("weft plan flow.yaml 2>&1 | grep -c '1 of 2 tasks count as 1s'"), "1");
  out("sacct -P -o JobID,JobName,Elapsed --name never | weft learn flow.yaml -");
  EXPECT_GE(seconds_of("new"), 2.5);
}

TEST_F(Accounts, ACancelledRunCountsEveryProcessOfItsTasks) {
  // This plugin learns of a short process only from the parent that waits for it.
  configure({"JobAcctGatherType=jobacct_gather/linux"});
  write("flow.yaml", R"(
tasks:
  killed: {run: 'bash burn; kill -9 $$'}
  orphan: {run: '(setsid bash -c "bash burn; touch burnt" &); until [ -e burnt ]; do sleep 0.1; done'}
  stubborn: {run: 'bash burn; trap "" TERM; touch waiting; sleep 600', after: orphan}
)");
  const std::string job = out(std::string(kSubmit) + R"sh(--parsable -N1 -w node1 -c2
      await 'test -e waiting && weft status | grep -q failed'; scancel --me)sh");
  EXPECT_THAT(processor_seconds(job), ::testing::AllOf(::testing::Ge(1.5), ::testing::Lt(3)));
}

TEST_F(Accounts, SpareNodesAreGivenBackWhereNoUsageIsStored) {
  configure({"JobAcctGatherType=jobacct_gather/none"});
  start_narrowing_run();
  out(R"sh(await '[ "$(squeue -h -o %N)" = node1 ]'; touch go; weft status --watch)sh");
  EXPECT_EQ(read("sum"), "1\n2\n3\nnode1\n");
  EXPECT_EQ(out("weft status --json | jq '.incidents | length'; ls | grep -c resize || true"), "2\n0");

  set_site_file("GiveBack=no\n");
  out("rm go holding");
  start_narrowing_run();
  let_it_look_for_spare_nodes();
  EXPECT_EQ(out("squeue -h -t R -o %N"), "node[1-3]");
}

}  // namespace
}  // namespace weft::test
