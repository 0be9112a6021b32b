#include "slurm/commands/stuck_jobs.hpp"

#include <gtest/gtest.h>

#include "tests/slurm/node_lines.hpp"

namespace weft::test {
namespace {

/// Job 10 coordinates the run, and job 11 is its task's. Jobs 9 and 12 coordinate other runs.
class StuckJobs : public ::testing::Test {
 protected:
  bool is_stuck_at(double time, const std::string& reason, const std::string& other = "",
                   const std::string& partitions = "a") {
    slurm::OwnJobs jobs{{"10", {.state = "RUNNING"}}, {"11", {"PENDING", reason, std::nullopt, partitions}}};
    if (!other.empty()) jobs[other].state = "RUNNING";
    stuck_.update(jobs, {"11"}, Seconds(time));
    return stuck_.contains("11");
  }

  slurm::StuckJobs stuck_{
      "10", [](const std::string& id) { return id == "9" || id == "12"; },
      [] { return slurm::parse_node_records(node_line("n1", 2, 1000, 1) + node_line("n2", 2, 1000, 1)); }};
};

TEST(OwnJob, OneThatIsHeldAfterARequeueWaits) {
  EXPECT_TRUE(slurm::OwnJob{.state = "REQUEUE_HOLD"}.is_pending());
  EXPECT_FALSE(slurm::OwnJob{.state = "COMPLETING"}.is_pending());
}

TEST_F(StuckJobs, AWrongRequestCountsOnceItIsSeenAgain) {
  for (const char* reason : {"QOSMaxWallDurationPerJobLimit", "AssocMaxMemPerNode", "PartitionTimeLimit",
                             "QOSMinCpuNotSatisfied"}) {
    EXPECT_FALSE(is_stuck_at(0, reason)) << reason;
    EXPECT_TRUE(is_stuck_at(5, reason)) << reason;
    stuck_.forget("11");
  }
}

TEST_F(StuckJobs, AReasonThatWaitingMendsNeverCounts) {
  for (const char* reason : {"Priority", "Resources", "AssocGrpCpuLimit", "JobHeldAdmin", "PartitionDown",
                             "AWordOfTheFuture", "ReqNodeNotAvail, UnavailableNodes:PerJob1"}) {
    is_stuck_at(0, reason);
    EXPECT_FALSE(is_stuck_at(1e6, reason)) << reason;
  }
}

TEST_F(StuckJobs, AJobMayStillStartInAnotherOfItsPartitions) {
  is_stuck_at(0, "PartitionTimeLimit", "", "a,b");
  EXPECT_FALSE(is_stuck_at(1e6, "PartitionTimeLimit", "", "a,b"));
}

TEST_F(StuckJobs, AUsersLimitCountsOnlyWhileNoOtherJobCanEnd) {
  EXPECT_FALSE(is_stuck_at(0, "QOSMaxJobsPerUserLimit", "8"));
  EXPECT_FALSE(is_stuck_at(1000, "QOSMaxJobsPerUserLimit", "8"));
  EXPECT_FALSE(is_stuck_at(1010, "QOSMaxJobsPerUserLimit"));
  EXPECT_TRUE(is_stuck_at(1200, "QOSMaxJobsPerUserLimit"));
}

TEST_F(StuckJobs, TheNewerOfTwoCoordinatorsGivesWay) {
  is_stuck_at(0, "QOSMaxCpuPerUserLimit", "12");
  EXPECT_FALSE(is_stuck_at(1000, "QOSMaxCpuPerUserLimit", "12"));
  is_stuck_at(2000, "QOSMaxCpuPerUserLimit", "9");
  EXPECT_TRUE(is_stuck_at(3000, "QOSMaxCpuPerUserLimit", "9"));
}

TEST_F(StuckJobs, CoordinatorsOnEveryNodeCountIfTheyAllWaitForWholeNodes) {
  const auto is_stuck = [&](const std::string& node_of_older, bool does_older_wait) {
    const slurm::OwnJob whole{
        .state = "PENDING", .reason = "Resources", .partitions = "main", .cpus_per_node = 2};
    slurm::OwnJobs jobs{{"9", {.state = "RUNNING", .nodes = node_of_older}},
                        {"10", {.state = "RUNNING", .nodes = "n2"}},
                        {"11", whole}};
    if (does_older_wait) jobs["13"] = whole;
    for (const Seconds time : {Seconds{0}, Seconds{1000}}) stuck_.update(jobs, {"11"}, time);
    return stuck_.contains("11");
  };
  EXPECT_TRUE(is_stuck("n1", true));
  EXPECT_FALSE(is_stuck("n2", true));
  EXPECT_FALSE(is_stuck("n1", false));
}

}  // namespace
}  // namespace weft::test
