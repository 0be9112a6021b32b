#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::ContainsRegex;
using Doctor = AtSite;

TEST_F(Doctor, ItChecksAStrictSiteWithinTheUsersLimits) {
  set_policy(R"(if not job.account then slurm.log_user("name an account") return slurm.ERROR end)");
  set_qos("normal", "MaxWall=2 MaxTRESPerJob=node=2 MaxTRESPerUser=mem=500");
  const os::Captured refused = sh("weft doctor");
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.output,
              AllOf(HasSubstr("ok     spank"), ContainsRegex("FAULT  nodes .*name an account")));
  EXPECT_THAT(out("SBATCH_ACCOUNT=physics weft doctor"),
              AllOf(ContainsRegex("limits .*MaxWall"), HasSubstr("it gathers usage"),
                    HasSubstr("a cgroup holds the step to"), HasSubstr("weft watches each task's memory"),
                    HasSubstr("nodes cache the names"), HasSubstr("IPv4 on node"),
                    HasSubstr("each other, on TCP ports 60001-63000"), HasSubstr("the job had none"),
                    Not(HasSubstr("FAULT"))));
}

TEST_F(Doctor, ItNamesTheLimitThatLeavesNoRoom) {
  set_qos("limited", "MaxTRESPerUser=cpu=0");
  EXPECT_THAT(sh("weft doctor --no-nodes -q limited").output,
              ContainsRegex("FAULT  limits .*MaxTRESPerUser=cpu=0"));
  EXPECT_THAT(out("weft doctor --no-nodes -A physics -p slow"), HasSubstr("set none in slow"));
}

TEST_F(Doctor, ASmallLimitOnMemoryIsNoFault) {
  set_qos("limited", "MaxTRESPerUser=mem=150");
  EXPECT_THAT(out("weft doctor --no-nodes -q limited"), ContainsRegex("ok +limits .*mem=150"));
}

TEST_F(Doctor, ItFindsAnAccountThatIsNotTheUsers) {
  EXPECT_THAT(sh("weft doctor --no-nodes -A chemistry").output,
              ContainsRegex("FAULT  limits .*Invalid account"));
}

TEST_F(Doctor, ItCountsTheGpusThatTheStepCanOpen) {
  EXPECT_THAT(out("weft doctor -- --gres=gpu:1"),
              HasSubstr("node2: the step has 1 GPU, and can open 1 of 2"));
}

TEST_F(Doctor, ItTellsAUserWhomTheSiteDoesNotAdmit) {
  set_site_file("Users=colleague");
  EXPECT_THAT(sh("weft doctor --no-nodes").output, HasSubstr("does not let you run workflows"));
}

TEST_F(Doctor, ItNamesThePortThatTheFirewallDrops) {
  set_site_file("Ports=7000-7019");
  EXPECT_THAT(sh("weft doctor -- -N2").output,
              AllOf(ContainsRegex("FAULT  ports .*:70.. .dropped"), HasSubstr("open TCP ports 7000-7019")));
}

TEST_F(Doctor, ItWorksWhereNodeDataIsHidden) {
  configure({"PrivateData=nodes"});
  EXPECT_THAT(out("weft doctor --no-nodes"), HasSubstr("PrivateData hides it"));
}

TEST_F(Doctor, ItSaysHowToMendAMissingPluginFolder) {
  const std::string broken =
      R"(sed '/^PluginDir/s|$|:/absent|' $SLURM_CONF > slurm.conf; export SLURM_CONF=$PWD/slurm.conf; )";
  EXPECT_THAT(sh(broken + "sinfo").errors, HasSubstr("Unable to process configuration file"));
  EXPECT_THAT(sh(broken + "weft doctor").output,
              AllOf(HasSubstr("FAULT  PluginDir"), HasSubstr("Slurm's own plugin folder")));
}

TEST_F(Doctor, TheJobSubmitPluginIsNeededOnlyInTheControllersOwnFolder) {
  const std::string folder = admin(R"(scontrol show config | sed -n 's/^PluginDir *= \([^:]*\).*/\1/p')");
  // Only the head sees this copy, so the machine's own folder stays as it is.
  admin("copy=$WEFT_TEST_CLUSTER/run/plugins; cp -aT " + folder + " $copy; mount --bind $copy " + folder +
        "; install -m 644 $WEFT_TEST_CLUSTER/lib/job_submit_weft.so " + folder);
  configure({"PluginDir="});
  write("flow.yaml", "tasks: {t: {run: 'true'}}");
  EXPECT_THAT(on_node("node1", "test ! -e " + folder +
                                   "/job_submit_weft.so; sbatch -Q --hold --dag flow.yaml; squeue -h -o %k"),
              HasSubstr("weft: predicted"));
  EXPECT_THAT(admin("scontrol show config"), ContainsRegex("JobSubmitPlugins *= lua,weft"));
  admin("umount --lazy " + folder);
}

TEST_F(Doctor, ASlurmThatKeepsItsSettingsElsewhereIsFound) {
  // These stand in for commands that were built with another folder for slurm.conf.
  out(R"(mkdir bin; for name in scontrol sinfo squeue sbatch sacctmgr; do
           printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' $SLURM_CONF $(type -P $name) > bin/$name; done; chmod +x bin/*)");
  write("flow.yaml", "tasks: {t: {run: 'true'}}");
  EXPECT_THAT(out("unset SLURM_CONF; PATH=$PWD/bin:$PATH weft plan flow.yaml 2>&1"),
              HasSubstr("partition main"));
  EXPECT_THAT(out("unset SLURM_CONF; RES_OPTIONS=attempts:0 weft plan flow.yaml 2>&1"),
              HasSubstr("this machine"));
}

}  // namespace
}  // namespace weft::test
