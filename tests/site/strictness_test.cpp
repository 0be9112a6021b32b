// The other suites prove nothing unless the cluster is as strict as it claims. Here node2 has two GPUs.

#include <unistd.h>

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

class Strictness : public AtSite {
 protected:
  /// Submits a job with these flags, and returns the reason for which Slurm holds it back.
  std::string reason_to_wait(const std::string& flags) const {
    return out("job=$(sbatch --parsable --wrap 'sleep 300' " + flags + R"sh()
        await '[ "$(squeue -h -j $job -o %t%r)" != PDNone ]'; squeue -h -j $job -o %r)sh");
  }

  /// Whether the head can open a connection to this port of node1, on which nothing listens.
  bool is_answered(int port) const {
    return sh("timeout 1 bash -c ': < /dev/tcp/node1/" + std::to_string(port) + "'").code != 124;
  }
};

TEST_F(Strictness, ANodesQuotaCoversItsJobs) {
  EXPECT_THAT(out("srun -w node3 cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us || true"),
              ::testing::StartsWith("4000"));
  EXPECT_THAT(out("srun -w node3 cat /proc/self/cgroup"), AllOf(HasSubstr("/job_"), Not(HasSubstr(".."))));
}

TEST_F(Strictness, AQosLimitHoldsAJobBack) {
  set_qos("normal", "MaxWall=2");
  EXPECT_EQ(reason_to_wait("-t 3"), "QOSMaxWallDurationPerJobLimit");
}

TEST_F(Strictness, AnAssociationsLimitHoldsAJobBack) {
  set_association("MaxTRESPerJob=node=1");
  EXPECT_EQ(reason_to_wait("-N2"), "AssocMaxNodePerJobLimit");
}

TEST_F(Strictness, AnotherUsersAccountIsRefused) {
  EXPECT_THAT(sh("sbatch --test-only -A chemistry --wrap true").errors, HasSubstr("Invalid account"));
}

TEST_F(Strictness, AnUrgentJobPreempts) {
  out(R"sh(sbatch -w node1 --wrap 'sleep 300'; await '[ "$(squeue -h -o %t)" = R ]')sh");
  EXPECT_EQ(colleague("srun -Q -w node1 --qos urgent whoami"), "colleague");
  EXPECT_EQ(out("squeue -h --me -O RestartCnt | xargs"), "1");
}

TEST_F(Strictness, AJobThatOverrunsItsMemoryIsKilled) {
  const std::string fill = " dd if=/dev/zero of=/dev/null bs=100M count=1";
  EXPECT_EQ(sh("srun -w node1 --mem=200" + fill).code, 0);
  EXPECT_THAT(sh("srun -w node1 --mem=50" + fill).errors, HasSubstr("Out Of Memory"));
}

TEST_F(Strictness, AJobCannotLeaveItsCores) {
  configure({"NodeName=node1 CoresPerSocket=2"});
  EXPECT_EQ(out("srun -w node1 -n1 -c1 taskset -c 0,1 nproc"), "1");
}

TEST_F(Strictness, NodesOfOneCpuDoNotAllShareOneProcessor) { EXPECT_EQ(out("srun -w node1 nproc"), "2"); }

TEST_F(Strictness, AJobCanOpenOnlyItsOwnGpus) {
  write("open", "for gpu in 0 1; do if true < $WEFT_TEST_CLUSTER/etc/gpu$gpu; then echo $gpu; fi; done");
  EXPECT_EQ(out("srun -w node2 bash open"), "");
  EXPECT_EQ(out("srun --gres=gpu:1 bash open"), "0");
  EXPECT_EQ(out("srun --gres=gpu:2 bash open"), "0\n1");
}

TEST_F(Strictness, TheFirewallDropsAllButSlurmsPorts) {
  test_cluster({"firewall", "on"});
  EXPECT_FALSE(is_answered(7000));
  EXPECT_TRUE(is_answered(60001));
  test_cluster({"firewall", "on", "7000-7001"});
  EXPECT_TRUE(is_answered(7000));
}

TEST_F(Strictness, AHostRemembersThatAFileWasMissing) {
  // The file is made behind the head's back, by a path that leads to the shared folder itself.
  EXPECT_EQ(admin("test ! -e late; touch /proc/" + std::to_string(getpid()) +
                  "/root$PWD/late; test -e late || echo missing; await test -e late"),
            "missing");
}

TEST_F(Strictness, ThePolicyRefusesAVeryLongJob) {
  EXPECT_THAT(sh("sbatch -t 40-0 --wrap true").errors, HasSubstr("site policy"));
}

TEST_F(Strictness, ANewPolicyAppliesAtOnce) {
  for (const std::string word : {"first", "second"}) {
    set_policy("slurm.log_user('" + word + "') return slurm.ERROR");
    EXPECT_THAT(sh("sbatch --wrap true").errors, HasSubstr(word));
  }
}

TEST_F(Strictness, AResetUndoesEveryChange) {
  const std::string show = R"(sacctmgr -P show qos; sacctmgr -P show associations; scontrol show partitions
      sinfo -N -O NodeList,Memory,StateLong; sbatch --test-only --wrap true 2> /dev/null; ls $WEFT_TEST_CLUSTER/etc)";
  const std::string before = out(show);
  configure({"NodeName=node[1-2] RealMemory=1500", "PartitionName=main MaxTime=5",
             "PartitionName=new Nodes=node1"});
  set_qos("normal", "MaxTRESPerUser=cpu=2,mem=1200 MaxJobsPerUser=1 Flags=DenyOnLimit");
  set_association("MaxJobs=1 GrpTRES=node=1");
  EXPECT_THAT(out(show), AllOf(HasSubstr("1500"), HasSubstr("MaxTime=00:05:00"), HasSubstr("DenyOnLimit")));
  set_policy("return slurm.ERROR");
  set_site_file("MaxNodes=1");
  admin("scontrol update NodeName=node3 State=DRAIN Reason=test");
  test_cluster({"reset"});
  EXPECT_EQ(out(show), before);
}

}  // namespace
}  // namespace weft::test
