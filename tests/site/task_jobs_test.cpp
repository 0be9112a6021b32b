// These test --dag-mode=jobs under a site's limits and policies. The nodes have two cores each.

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class TaskJobs : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    write("flow.yaml", "tasks: {t: {run: 'squeue -h -j $SLURM_JOB_ID -o \"%P %l %m\" > asked'}}");
  }

  static constexpr const char* kSubmit = "sbatch --dag flow.yaml --dag-mode=jobs";
};

TEST_F(TaskJobs, TheWorkflowRunsInOneJobIfTheCoordinatorWouldTakeTheOnlySlot) {
  set_qos("normal", "MaxJobsPerUser=1");
  EXPECT_THAT(
      out(std::string(kSubmit) + " 2>&1; weft status --watch"),
      AllOf(HasSubstr("MaxJobsPerUser=1"), HasSubstr("runs in one job"), HasSubstr("flow: succeeded")));
}

TEST_F(TaskJobs, OnlyALimitThatLeavesNoRoomChangesTheMode) {
  const std::vector<std::pair<std::string, bool>> cases{
      {"MaxTRESPerUser=cpu=1", true},          {"MaxTRESPerUser=cpu=2", false},
      {"MaxTRESPerUser=cpu=-1,mem=250", true}, {"MaxTRESPerUser=mem=-1 MaxTRESPerJob=cpu=1", false},
      {"MaxSubmitJobsPerUser=1", true},        {"MaxSubmitJobsPerUser=2 GrpJobs=2", false}};
  for (const auto& [limits, changes] : cases) {
    set_qos("normal", limits);
    EXPECT_EQ(out(std::string(kSubmit) + " --test-only 2>&1").find("runs in one job") != std::string::npos,
              changes)
        << limits;
  }
}

TEST_F(TaskJobs, ATaskAsksForNoMoreThanTheLimitsLeave) {
  set_qos("normal", "MaxWall=2 MaxTRESPerUser=mem=350");
  out("sed -i 's/}}/, estimate: 1s}}/' flow.yaml");
  run_job(kSubmit);
  EXPECT_EQ(read("asked"), "main 2:00 150M\n");
}

TEST_F(TaskJobs, ATasksJobFollowsTheSitesPolicy) {
  set_policy(R"(
    if job.time_limit == slurm.NO_VAL then return slurm.ESLURM_INVALID_TIME_LIMIT end
    if job.partition == nil then job.partition = "slow" end)");
  write("site.yaml", "nodes: {node1: {speed: 4}, 'node[2-3]': {speed: 1}}");
  run_job(std::string(kSubmit) + " -t 9 --dag-platform site.yaml");
  EXPECT_THAT(read("asked"), ::testing::StartsWith("slow 9:00 "));
}

TEST_F(TaskJobs, ATaskWhoseJobCanNeverStartFailsWithTheReason) {
  set_qos("limited", "MaxTRESPerJob=cpu=1");
  set_policy(R"(if job.name == "t" then job.qos = "limited" end)");
  set_site_file("Pins=no");
  write("flow.yaml", "tasks: {t: {run: 'true', cores: 2}}");
  EXPECT_THAT(out(std::string(kSubmit) + "; ! weft status --watch"),
              HasSubstr("can never start: it asks for more than your QOS or account allows one job "
                        "(QOSMaxCpuPerJobLimit)"));
  EXPECT_EQ(out("squeue -h -n t -t PD"), "");
}

TEST_F(TaskJobs, ATaskThatCannotFitUnderMaxWallEndsTheRun) {
  set_qos("normal", "MaxWall=1");
  out("sed -i 's/}}/, estimate: 1h}}/' flow.yaml");
  EXPECT_THAT(out(std::string(kSubmit) + "; ! weft status --watch"),
              HasSubstr("no task ended in a whole job of 60s"));
}

TEST_F(TaskJobs, APinMovesToAnEqualNodeThatIsIdle) {
  write("site.yaml", "nodes: {node1: {speed: 4.1}, node2: {speed: 4}, node3: {speed: 1}}");
  write("flow.yaml", "tasks: {t: {run: 'true', estimate: 100h}}");
  colleague(R"sh(sbatch -o /dev/null -t 60 --exclusive -w node1 --wrap 'sleep 3600'
                 await '[ "$(squeue -h -o %t)" = R ]')sh");
  run_job(std::string(kSubmit) + " --dag-platform site.yaml --dag-history off");
  EXPECT_EQ(out("weft status --json | jq -r '.tasks[0] | .predicted_node, .node'"), "node1\nnode2");
}

}  // namespace
}  // namespace weft::test
