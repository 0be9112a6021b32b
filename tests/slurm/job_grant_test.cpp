#include "slurm/commands/job_grant.hpp"

#include <gmock/gmock.h>

namespace weft::slurm {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

JobGrant grant_with(const std::string& lines) {
  return JobGrant::parse("JobId=7 JobName=x Features=y\n   NumNodes=3 NumCPUs=10\n" + lines,
                         {"a1", "a2", "b"}, {4, 4, 2});
}

constexpr const char* kMixed =
    "     Nodes=a[1-2] CPU_IDs=0-3 Mem=1500 GRES=gpu:a100:3(IDX:0,2-3),gpu:t4:1(IDX:4),nic:1(IDX:0)\n"
    "     Nodes=b CPU_IDs=0-1 Mem=700 GRES=(null)\n";

TEST(JobGrant, EachNodeHasItsOwnMemory) {
  EXPECT_EQ(grant_with(kMixed).shares.at("a2").memory, Bytes::mebibytes(1500));
  EXPECT_EQ(grant_with(kMixed).shares.at("b").memory, Bytes::mebibytes(700));
}

TEST(JobGrant, GpusOfAllTypesCount) { EXPECT_EQ(grant_with(kMixed).shares.at("a1").gpus, 4); }

TEST(JobGrant, WhereMemoryIsNotScheduledTheRequestIsTheLimit) {
  const std::string nodes = "     Nodes=a[1-2],b CPU_IDs=0 Mem=0 GRES=\n   MinCPUsNode=1 ";
  EXPECT_EQ(grant_with(nodes + "MinMemoryCPU=1G").shares.at("b").memory, Bytes::mebibytes(2048));
  EXPECT_EQ(grant_with(nodes + "MinMemoryNode=300M").shares.at("b").memory, Bytes::mebibytes(300));
  EXPECT_EQ(grant_with(nodes + "MinMemoryNode=0").shares.at("b").memory, std::nullopt);
}

TEST(JobGrant, OnlyAConstraintWithoutAChoiceEnsuresFeatures) {
  EXPECT_THAT(grant_with("   Features=new&ib DelayBoot=00:00:00").features, ElementsAre("new", "ib"));
  EXPECT_THAT(grant_with("   Features=new|ib DelayBoot=00:00:00").features, IsEmpty());
  EXPECT_THAT(grant_with("   Features=(null) DelayBoot=00:00:00").features, IsEmpty());
}

TEST(JobGrant, AStepOfAJobWithoutGpusNeedsNoFlags) {
  EXPECT_THAT(grant_with("   TresPerNode=gres:shard:2").gpu_flags_for({"a1"}), IsEmpty());
}

TEST(JobGrant, AStepKeepsTheJobsOtherResources) {
  for (const std::string request : {"gres:gpu:a100:1,gres:nic:1", "gres/gpu:1,gres/nic:1"}) {
    const JobGrant grant = grant_with(kMixed + ("   TresPerNode=" + request));
    EXPECT_THAT(grant.gpu_flags_for({"a1"}),
                ElementsAre("--gpus-per-socket=1", "--gres=nic:1", "--exclude=b"));
    EXPECT_THAT(grant.gpu_flags_for({"b"}), ElementsAre("--gres=nic:1"));
  }
}

}  // namespace
}  // namespace weft::slurm
