// What the job of a whole workflow asks for. Each node has two cores, and node2 has two GPUs.

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::MatchesRegex;

class Requests : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    if (HasFatalFailure()) return;
    write("guess.yaml", "tasks: {t: {foreach: {i: 1..20}, run: 'true'}}");
    write("wide.yaml", "tasks: {t: {foreach: {i: 1..60}, run: 'true', estimate: 10s}}");
  }

  /// Submits a job that stays in the queue, and returns what Slurm has for these of its fields.
  std::string held(const std::string& flags, const std::string& fields) const {
    return out("scontrol show job $(sbatch --parsable --hold --dag-history off --dag " + flags +
               ") | grep -oP '(?<= )(" + fields + ")=\\S*' | xargs");
  }

  void expect_success(const std::string& flags) const {
    out("job=$(sbatch --parsable --dag-history off --dag " + flags + R"sh()
        await '[ -z "$(squeue -h -j $job -t PD)" ]'; weft status --watch $job)sh");
  }

  std::string refusal_of(const std::string& submit) const {
    const os::Captured result = sh(submit);
    EXPECT_EQ(result.code, 2) << submit;
    EXPECT_EQ(out("squeue -h"), "");
    return result.errors;
  }
};

TEST_F(Requests, AJobRunsUnderLimitsThatSlurmDoesNotCheckAtSubmission) {
  set_qos("normal", "MaxWall=2 MaxTRESPerJob=node=1 MaxTRESPerUser=cpu=2,mem=1000");
  expect_success("wide.yaml");
}

TEST_F(Requests, AGuessGetsNoDefaultTimeThatIsOverTheLimit) {
  configure({"PartitionName=main DefaultTime=10"});
  EXPECT_EQ(held("guess.yaml", "TimeLimit"), "TimeLimit=00:10:00");
  set_association("MaxWall=2");
  EXPECT_EQ(held("guess.yaml", "TimeLimit"), "TimeLimit=00:02:00");
}

TEST_F(Requests, ASuccessorStartsUnderTheSameLimitOnTime) {
  set_qos("normal", "MaxWall=1");
  write("long.yaml", "tasks: {a: {run: 'true'}, b: {after: a, run: 'true', estimate: 1h}}");
  EXPECT_THAT(sh("sbatch --dag long.yaml").errors,
              HasSubstr("can never end under MaxWall=1 of QOS 'normal'"));
  out(R"sh(await '[ "$(ls slurm-*.out 2>/dev/null | wc -l)" -ge 2 ]')sh");
}

TEST_F(Requests, ACoordinatorAsksForNoMoreTimeThanItMayHave) {
  configure({"PartitionName=main MaxTime=60"});
  set_qos("normal", "MaxWall=2");
  EXPECT_EQ(held("guess.yaml --dag-mode=jobs", "TimeLimit"), "TimeLimit=00:02:00");
}

TEST_F(Requests, TheUsersOwnFlagsAreRefusedByTheNameOfTheLimit) {
  set_qos("limited", "MaxWall=2 MaxTRESPerUser=cpu=1");
  write("two.yaml", "tasks: {t: {run: 'true', cores: 2}}");
  EXPECT_THAT(refusal_of("sbatch --dag guess.yaml -q limited -t 3"), HasSubstr("MaxWall=2 of QOS 'limited'"));
  EXPECT_THAT(refusal_of("SBATCH_QOS=limited sbatch --dag guess.yaml -N2"),
              HasSubstr("MaxTRESPerUser=cpu=1"));
  EXPECT_THAT(refusal_of("sbatch --dag two.yaml -A physics -q limited"),
              HasSubstr("two.yaml:1: task 't' needs 2 cores, which is over MaxTRESPerUser=cpu=1"));
}

TEST_F(Requests, AnAccountsLimitCountsWhereUsageIsPrivate) {
  configure({"PrivateData=usage,users,accounts,jobs"});
  admin("sacctmgr --immediate modify account physics set GrpTRES=cpu=3");
  EXPECT_EQ(held("wide.yaml", "NumCPUs"), "NumCPUs=3");
}

TEST_F(Requests, AJobKeepsWithinTheMemoryThatGoesWithItsCores) {
  configure({"PartitionName=main MaxMemPerCPU=450"});
  EXPECT_EQ(held("wide.yaml", "NumCPUs|MinMemoryNode"), "NumCPUs=6 MinMemoryNode=900M");
  expect_success("guess.yaml");
}

TEST_F(Requests, MemoryThatIsSetAsideIsNotAskedFor) {
  configure({"NodeName=node3 MemSpecLimit=500"});
  EXPECT_EQ(held("wide.yaml -w node3", "MinMemoryNode"), "MinMemoryNode=524M");
  write("deep.yaml", "tasks: {t: {run: 'true', memory: 600M}}");
  EXPECT_THAT(sh("sbatch --dag deep.yaml -w node3").errors, HasSubstr("524M of memory"));
}

TEST_F(Requests, AGuessSharesOneNodeThatHasNoGpu) {
  EXPECT_THAT(held("guess.yaml", "NumNodes|OverSubscribe"), MatchesRegex("NumNodes=1(-1)? OverSubscribe=OK"));
  EXPECT_THAT(sh("sbatch --test-only --dag guess.yaml").errors, MatchesRegex(".* on nodes node[13] .*"));
}

TEST_F(Requests, AJobOfUnequalNodesHoldsItsGpus) {
  write("both.yaml", R"(
tasks:
  gpu: {gpus: 2, run: 'test "$CUDA_VISIBLE_DEVICES" = 0,1', estimate: 1s}
  cpu: {foreach: {i: 1..30}, run: 'true', estimate: 10s}
)");
  const std::string job = run_job("sbatch --dag both.yaml");
  EXPECT_THAT(out("sacct -nXP -o AllocTRES -j " + job), AllOf(HasSubstr("gres/gpu=2"), HasSubstr("node=3")));
}

TEST_F(Requests, APolicyAgainstWholeNodesGetsAnEqualShare) {
  write("both.yaml", "tasks: {gpu: {gpus: 1, run: x}, cpu: {foreach: {i: 1..30}, run: x, estimate: 10s}}");
  const std::string fields = "NumCPUs|OverSubscribe";
  EXPECT_THAT(held("both.yaml", fields), HasSubstr("OverSubscribe=NO"));
  for (const std::string rule : {"job.shared == 0", "job.min_mem_per_node == 0"}) {
    set_policy("if " + rule + " then return slurm.ERROR end");
    EXPECT_EQ(held("both.yaml", fields), "NumCPUs=2 OverSubscribe=OK") << rule;
  }
  set_policy("");
  set_site_file("WholeNodes=no\nPins=no\n");
  EXPECT_EQ(held("both.yaml", fields + "|ReqNodeList"), "ReqNodeList=(null) NumCPUs=2 OverSubscribe=OK");
}

TEST_F(Requests, APolicyThatDemandsAShortTimeLimitGetsOne) {
  set_policy("if job.time_limit > 120 then return slurm.ESLURM_INVALID_TIME_LIMIT end");
  for (const std::string flags : {"", " -d singleton", " --dag-mode=jobs"})
    EXPECT_EQ(held("guess.yaml" + flags, "TimeLimit"), "TimeLimit=01:00:00") << flags;
}

TEST_F(Requests, AJobIsPlannedForThePartitionThatThePolicyChooses) {
  set_policy("if job.partition == nil then job.partition = 'slow' end");
  EXPECT_THAT(held("wide.yaml", "Partition|NumCPUs"), "Partition=slow NumCPUs=4");
  EXPECT_THAT(held("wide.yaml --dag-mode=jobs", "Partition"), "Partition=slow");
  EXPECT_THAT(held("wide.yaml -p main", "Partition|NumCPUs"), "Partition=main NumCPUs=6");
}

TEST_F(Requests, SlurmChoosesAmongNodesThatArePrivate) {
  write("old.yaml", "tasks: {t: {run: 'true', constraint: old}}");
  for (const std::string hidden : {"nodes", "nodes,partitions"}) {
    configure({"PrivateData=" + hidden});
    EXPECT_EQ(held("old.yaml", "ReqNodeList|ExcNodeList|Features"),
              "ReqNodeList=(null) ExcNodeList=(null) Features=old");
    expect_success("wide.yaml");
  }
}

/// The cluster also has 2,000 cloud nodes that are powered down.
using LargeSite = Requests;

TEST_F(LargeSite, AGuessWaitsForARunningNodeSoThatNoneIsRented) {
  colleague(R"sh(sbatch -o /dev/null -w 'node[1-3]' --exclusive -t 5 --wrap 'sleep 300'
                 await '[ -n "$(squeue -h -t R)" ]')sh");
  out(R"sh(job=$(sbatch --parsable --dag guess.yaml); await '[ "$(squeue -h -j $job -o %r)" = Resources ]')sh");
  EXPECT_EQ(admin("sinfo -h -t powering_up -o %N"), "");
}

TEST_F(LargeSite, ASubmissionMakesFewerThanTwentyCalls) {
  write("long.yaml", "tasks: {t: {foreach: {i: 1..100}, run: 'true', estimate: 1h}}");
  for (const std::string workflow : {"guess.yaml", "wide.yaml", "long.yaml"}) {
    admin("sdiag --reset");
    out("sbatch --hold --dag " + workflow);
    const int calls = std::stoi(admin(R"(sdiag | grep -oP '^\s*researcher .*count:\K\d+')"));
    RecordProperty(workflow, calls);
    EXPECT_LT(calls, 20) << workflow << "\n" << admin("sdiag | grep count:");
  }
}

}  // namespace
}  // namespace weft::test
