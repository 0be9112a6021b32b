// These test weft.conf. The nodes have two cores each.

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class SiteFile : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    write("flow.yaml", "tasks: {t: {run: 'squeue -h -j $SLURM_JOB_ID -o \"%n|%k\" > asked'}}");
    write("site.yaml", "nodes: {node1: {speed: 4}, 'node[2-3]': {speed: 1}}");
  }

  /// Returns a shell command after which Slurm's commands use a copy of slurm.conf in that folder.
  static std::string with_copy_in(const std::string& folder) {
    return "mkdir -p " + folder + "; cp $SLURM_CONF ${SLURM_CONF%/*}/plugstack.conf " + folder +
           "; export SLURM_CONF=$PWD/" + folder + "/slurm.conf; ";
  }

  static constexpr const char* kSubmit = "sbatch --dag flow.yaml --dag-platform site.yaml";
};

TEST_F(SiteFile, TheControllerPinsNoJobIfPinsAreForbidden) {
  set_site_file("Pins=no");
  EXPECT_EQ(out(with_copy_in("etc") + "squeue -h -o '[%n]' -j $(" + kSubmit + " --hold --parsable)"), "[]");
  EXPECT_EQ(
      out("squeue -h -o '[%n]' -j $(sbatch -H --parsable --comment 'weft: planned for node1' --wrap true)"),
      "[]");
}

TEST_F(SiteFile, TheControllerRefusesWholeNodesIfTheyAreForbidden) {
  set_site_file("WholeNodes=no");
  EXPECT_THAT(sh(with_copy_in("etc") + kSubmit + " --exclusive").errors,
              AllOf(HasSubstr("leave out --exclusive"), HasSubstr("Access/permission denied")));
  EXPECT_EQ(out("squeue -h; sbatch --test-only --exclusive --wrap true"), "");
}

TEST_F(SiteFile, AConfiglessHostFindsTheFileWhereTheControllerKeepsIt) {
  set_site_file("MaxTasks=1\nPartitions=slow");
  EXPECT_EQ(out(with_copy_in("conf-cache") + "squeue -h -o %P -j $(" + kSubmit + " --hold --parsable)"),
            "slow");
}

TEST_F(SiteFile, TheSettingsReachANodeThatLacksTheFile) {
  set_site_file("# Saved on Windows\r\nPins=no\r\n");
  const std::string job = out(std::string(kSubmit) + " --dag-mode=jobs --hold --parsable --export=NONE");
  admin("rm ${SLURM_CONF%/*}/weft.conf");
  out("scontrol release " + job + "; weft status --watch");
  EXPECT_EQ(read("asked"), "|(null)\n");
}

TEST_F(SiteFile, AGroupNeedNotListItsMembers) {
  set_site_file("Groups=researcher");
  EXPECT_EQ(admin("getent group researcher | cut -d: -f4"), "");
  // With another group as the job's, only the user's own entry shows the membership.
  const std::string submit =
      " --regid nogroup --clear-groups sbatch --test-only --comment 'weft: predicted 1s' --wrap true 2>&1";
  EXPECT_THAT(admin("setpriv --reuid researcher" + submit), HasSubstr("to start at"));
  EXPECT_THAT(admin("! setpriv --reuid colleague" + submit), HasSubstr("does not let you"));
}

TEST_F(SiteFile, ARunStopsAtItsTimeLimitIfSuccessorsAreForbidden) {
  set_site_file("Successors=no");
  write("flow.yaml", "tasks: {a: {run: 'true', estimate: 1s}, b: {after: a, run: 'true', estimate: 1h}}");
  EXPECT_THAT(out(std::string(kSubmit) + " -t 1 2>&1; ! weft status --watch"),
              AllOf(HasSubstr("you will have to resume it"), HasSubstr("flow: interrupted"),
                    HasSubstr("this site lets no job submit a successor"),
                    HasSubstr("repeat your command with --dag-resume")));
  EXPECT_EQ(out("squeue -h -t PD"), "");
}

TEST_F(SiteFile, ALostBatchHostEndsTheRunIfSuccessorsAreForbidden) {
  set_site_file("Successors=no");
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..4}, run: 'touch on-$WEFT_NODE; sleep 300'}}");
  out("sbatch --dag flow.yaml -w node[1-2] -c2 --dag-node-timeout 2s; await test -e on-node2");
  test_cluster({"fault", "power-off", "node1"});
  EXPECT_THAT(out("! weft status --watch"),
              HasSubstr("its batch host was lost, and this site lets no job submit"));
  test_cluster({"fault", "power-on", "node1"});
}

}  // namespace
}  // namespace weft::test
