#include "slurm/commands/job_limits.hpp"

#include <gmock/gmock.h>

namespace weft::test {
namespace {

using std::chrono::minutes;

/// The user `ann` has the account `lab`, which is part of `faculty`, and the default QOS `usual`.
class JobLimits : public ::testing::Test {
 protected:
  slurm::JobLimits resolve(const std::string& partition = "", const slurm::Charge& charge = {}) const {
    const slurm::AccountingTexts texts{
        .user = "ann",
        .of_controller =
            "User Records\nUserName=ann(7) DefAccount=lab\n"
            "ClusterName=c Account=faculty UserName= Partition= ParentAccount=root(1) " +
            faculty_ +
            "\nClusterName=c Account=root UserName= Partition= ParentAccount=\n"
            "ClusterName=c Account=lab UserName= Partition= ParentAccount=faculty(2)\n"
            "ClusterName=c Account=lab UserName=ann(7) Partition=short ParentAccount= MaxWallPJ=5\n"
            "ClusterName=c Account=lab UserName=ann(7) Partition= ParentAccount= " +
            own_ + "\nQOS=usual(1) " + usual_ + "\nQOS=floor(2) " + floor_ + "\n",
        .associations = has_database_ ? "\nlab|ann||usual|usual,floor\n" : "",
        .qos = has_database_ ? "\nusual|" + usual_in_database_ + "\n" : "",
        .is_safe = is_safe_};
    const auto parsed = slurm::Partition::parse("PartitionName=main " + partition);
    return slurm::JobLimits::resolve(parsed, slurm::Accounting::find(texts, charge, parsed.name, parsed.qos));
  }

  static slurm::JobSize job(std::size_t nodes, int cores, int mebibytes = 100, int gpus = 0) {
    return slurm::JobSize::of(nodes, {cores, Bytes::mebibytes(mebibytes), gpus});
  }

  std::string broken_by(const slurm::JobSize& size, const std::string& partition = "") const {
    const slurm::JobLimits limits = resolve(partition);
    const slurm::Limit* const limit = limits.broken_by(size);
    return limit == nullptr ? "" : limit->name;
  }

  std::string own_;
  std::string faculty_;
  std::string usual_;
  std::string floor_;
  /// Its cells are Flags, UsageFactor, LimitFactor, MaxTRESPU, MaxTRESPA and MaxJobsPU.
  std::string usual_in_database_;
  bool has_database_ = true;
  bool is_safe_ = false;
};

TEST_F(JobLimits, AQosReplacesTheAssociationsLimitOfTheSameResource) {
  own_ = "MaxTRESPJ=cpu=2,node=1";
  usual_ = "MaxTRESPJ=cpu=8";
  EXPECT_EQ(broken_by(job(1, 8)), "");
  EXPECT_EQ(broken_by(job(1, 9)), "MaxTRESPerJob=cpu=8 of QOS 'usual'");
  EXPECT_EQ(broken_by(job(2, 1)), "MaxTRESPerJob=node=1 of your association with account 'lab'");
}

TEST_F(JobLimits, ThePartitionsQosComesFirstUnlessTheJobsOverridesIt) {
  usual_ = "MaxWallPJ=60";
  floor_ = "MaxWallPJ=10";
  EXPECT_EQ(resolve("QoS=floor").most_time(job(1, 1)), minutes(10));
  usual_in_database_ = "OverPartQOS";
  EXPECT_EQ(resolve("QoS=floor").most_time(job(1, 1)), minutes(60));
}

TEST_F(JobLimits, AGroupsLimitHoldsForEveryAccountBelowIt) {
  faculty_ = "GrpTRES=cpu=N(0),mem=1000(900)";
  EXPECT_EQ(broken_by(job(2, 1, 500)), "");
  EXPECT_EQ(broken_by(job(2, 1, 501)), "GrpTRES=mem=1000 of account 'faculty'");
}

TEST_F(JobLimits, AnAssociationForThePartitionReplacesTheGeneralOne) {
  own_ = "MaxWallPJ=60";
  EXPECT_EQ(resolve("PartitionName=short").most_time(job(1, 1)), minutes(5));
}

TEST_F(JobLimits, TheDatabaseTellsTheLimitsOfAQosThatNoJobHasUsed) {
  usual_in_database_ = "|1||mem=1.50G||3";
  EXPECT_EQ(broken_by(job(1, 1, 1536)), "");
  EXPECT_EQ(broken_by(job(1, 1, 1537)), "MaxTRESPerUser=mem=1.50G of QOS 'usual'");
}

TEST_F(JobLimits, WithoutTheDatabaseAnotherUsersRecordTellsThem) {
  has_database_ = false;
  usual_ = "User Limits= bob(8)={MaxJobsPU=2(1) MaxTRESPU=cpu=4(1),gres/gpu=1(0)}";
  const slurm::JobLimits limits = resolve("", {.qos = "Usual"});
  EXPECT_FALSE(limits.is_certain);
  EXPECT_NE(limits.broken_by(job(1, 1, 100, 2)), nullptr);
  EXPECT_EQ(limits.running_jobs.value_or(slurm::Limit{}).value, 2);
}

TEST_F(JobLimits, AQosForEachUserReplacesTheAssociationsCountOfJobs) {
  own_ = "MaxJobs=1(0) MaxSubmitJobs=9(0)";
  usual_in_database_ = "|1||||3";
  EXPECT_EQ(resolve().running_jobs.value_or(slurm::Limit{}).name, "MaxJobsPerUser=3 of QOS 'usual'");
  EXPECT_EQ(resolve().submitted_jobs.value_or(slurm::Limit{}).value, 9);
}

TEST_F(JobLimits, MinutesOfAResourceLeaveALargerJobLessTime) {
  usual_ = "MaxTRESMinsPJ=billing=100,gres/gpu=1";
  EXPECT_EQ(resolve("MaxTime=01:00:00").most_time(job(1, 1)), minutes(60));
  EXPECT_EQ(resolve("TRESBillingWeights=CPU=2,Mem=1G").most_time(job(2, 2, 1024)), minutes(10));
}

TEST_F(JobLimits, ABudgetShortensAJobOnlyWhereSlurmPlaysSafe) {
  faculty_ = "GrpTRESMins=cpu=100(60)";
  EXPECT_EQ(resolve().most_time(job(1, 4)), std::nullopt);
  is_safe_ = true;
  EXPECT_EQ(resolve().most_time(job(1, 4)), minutes(10));
}

TEST_F(JobLimits, ASpentBudgetAllowsNoJob) {
  faculty_ = "GrpTRESMins=cpu=100(100)";
  EXPECT_EQ(broken_by(job(1, 1)), "GrpTRESMins=cpu=100 of account 'faculty', of which 0 minutes are left");
}

TEST_F(JobLimits, AQosMayScaleTheAssociationsLimits) {
  own_ = "GrpTRES=cpu=4(0)";
  usual_in_database_ = "|1|2.000000";
  EXPECT_EQ(broken_by(job(1, 8)), "");
  EXPECT_NE(broken_by(job(1, 9)), "");
}

TEST_F(JobLimits, AQosMayLiftThePartitionsLimits) {
  EXPECT_EQ(broken_by(job(2, 1), "MaxNodes=1"), "MaxNodes=1 of partition 'main'");
  usual_in_database_ = "PartitionMaxNodes,PartitionTimeLimit";
  EXPECT_EQ(resolve("MaxNodes=1 MaxTime=00:10:00").broken_by(job(2, 1), minutes(11)), nullptr);
}

TEST_F(JobLimits, APartitionMayAdmitOnlySomeJobs) {
  EXPECT_EQ(broken_by(job(1, 1), "AllowQos=floor"), "AllowQos=floor of partition 'main'");
  EXPECT_EQ(broken_by(job(1, 1), "DenyAccounts=lab"), "DenyAccounts=lab of partition 'main'");
  EXPECT_EQ(broken_by(job(1, 1), "AllowAccounts=faculty AllowQos=ALL"), "");
}

}  // namespace
}  // namespace weft::test
