#include "slurm/sizing/smallest_job.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "tests/slurm/node_lines.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

slurm::NodeChoice smallest_job_with(std::string_view flags, const std::string& limits = "",
                                    const std::optional<slurm::CoordinatorJob>& coordinator = {}) {
  const auto records =
      slurm::parse_node_records(node_line("busy", 4, 4000, 0) + node_line("idle", 4, 4000, 4));
  const slurm::Request request{sbatch::CommandLine(split(flags, ' '))};
  return smallest_job(
      {records, slurm::Partition::parse("PartitionName=main " + limits), request}, request,
      [](const slurm::NodeChoice&) { return Seconds{0}; }, coordinator);
}

TEST(SmallestJob, TakesOneCoreOfAnIdleNode) {
  const slurm::NodeChoice job = smallest_job_with("");
  ASSERT_EQ(job.platform.nodes.size(), 1);
  EXPECT_EQ(job.platform.nodes.begin()->name, "idle");
  EXPECT_TRUE(job.is_pinned);
  EXPECT_THAT(job.size_flags, ElementsAre("--mem=1000M", "--ntasks-per-node=1", "--cpus-per-task=1"));
  EXPECT_EQ(job.time_limit, std::chrono::minutes(4));
}

TEST(NodeRecords, ANodeIsUsableBeforeItRegistersWithARestartedController) {
  const auto is_usable = [](const std::string& state) {
    return slurm::parse_node_records(node_line("a", 1, 1000, 1, "State=" + state)).front().is_usable();
  };
  EXPECT_TRUE(is_usable("UNKNOWN"));
  EXPECT_FALSE(is_usable("UNKNOWN+NOT_RESPONDING"));
  EXPECT_FALSE(is_usable("UNKNOWN+DRAIN"));
}

TEST(SmallestJob, IsNotPinnedIfItStartsLater) {
  EXPECT_FALSE(smallest_job_with("--dependency=afterany:7").is_pinned);
}

TEST(SmallestJob, LeavesTheSizeToTheUsersFlags) {
  const slurm::NodeChoice job = smallest_job_with("-N 2 -c 2 --time=9");
  EXPECT_EQ(job.platform.nodes.size(), 2);
  EXPECT_THAT(job.size_flags, ElementsAre());
  EXPECT_EQ(job.time_limit, std::nullopt);
}

TEST(SmallestJob, KeepsToThePartitionsLimits) {
  const slurm::NodeChoice job = smallest_job_with("", "MinNodes=2 MaxTime=00:01:00");
  EXPECT_EQ(job.platform.nodes.size(), 2);
  EXPECT_EQ(job.time_limit, std::chrono::minutes(1));
}

TEST(SmallestJob, OfACoordinatorLastsAsLongAsItMay) {
  const slurm::NodeChoice job = smallest_job_with("", "MaxTime=02:00:00", {{Bytes::mebibytes(250), "idle"}});
  EXPECT_EQ(job.time_limit, std::chrono::hours(2));
  EXPECT_THAT(job.size_flags, ::testing::Contains("--mem=250M"));
}

}  // namespace
}  // namespace weft::test
