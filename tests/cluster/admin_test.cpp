// In this suite, the user may write the site's configuration files.

#include <random>

#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

class Admin : public OnCluster {
 protected:
  void TearDown() override {
    sh("rm -f $WEFT_TEST_CLUSTER/etc/weft{.conf,-platform.yaml}");
    OnCluster::TearDown();
  }

  void set_policy(const std::string& text) const {
    write("policy", text);
    out("cp policy $WEFT_TEST_CLUSTER/etc/weft.conf");
  }
};

TEST_F(Admin, TheControllerAppliesTheSitesFileEvenIfTheClientDoesNot) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"Users=root, ann", "", "does not let you"},
      {"groups = root\r\n", "", "does not let you"},
      {"Partitions=slow", "-p main", "only in these partitions: slow"},
      {"MaxNodes=2 # of 3", "-N3", "nodes to 2"},
      {"MaxTasks=20", "", "tasks to 20, and this has 21"},
      {"\nMaxNode=1", "", "weft.conf:2: unknown setting 'MaxNode'"}};
  for (const auto& [policy, flags, words] : cases) {
    set_policy(policy);
    const std::string submit = "sbatch --hold --dag flow.yaml " + flags;
    EXPECT_THAT(sh(submit).errors, HasSubstr(words));
    EXPECT_THAT(sh(with_own_settings() + submit).errors,
                AllOf(HasSubstr(words), HasSubstr("Access/permission denied")));
    EXPECT_EQ(out("squeue -h; sbatch -Q --test-only -N3 --wrap true"), "");
  }
  set_policy("Groups=researcher\nPartitions=slow\nMaxNodes=1");
  EXPECT_EQ(held("sbatch --dag flow.yaml", "%P %n"), "slow node2");
}

TEST_F(Admin, AllPlanFromTheSitesPlatform) {
  out("salloc -Q -w node1,node3 weft probe --site; salloc -Q -w node2 weft probe --site");
  EXPECT_EQ(out("grep -c '^  node' $WEFT_TEST_CLUSTER/etc/weft-platform.yaml"), "3");
  out(R"(sed -i '/node3:/s/speed: [0-9.]*/speed: 1000/' $WEFT_TEST_CLUSTER/etc/weft-platform.yaml)");
  EXPECT_THAT(sh("XDG_STATE_HOME=$PWD/another sbatch --hold --dag flow.yaml").errors,
              AllOf(HasSubstr("21 tasks on node3"), Not(HasSubstr("measured"))));
}

TEST_F(Admin, TheDoctorPassesAHealthyCluster) {
  EXPECT_THAT(out("weft doctor"), AllOf(HasSubstr("agents on node[1-3] reach"), HasSubstr("node3: /var/lib"),
                                        Not(HasSubstr("FAULT"))));
}

TEST_F(Admin, TheDoctorSaysHowToMendTheSpankPlugin) {
  EXPECT_THAT(sh(with_own_settings("s|weft=.*|weft=/bin/true|") + "weft doctor --no-nodes").output,
              AllOf(HasSubstr("FAULT  spank"), HasSubstr("mend: make its line")));
  EXPECT_THAT(sh(with_own_settings("d") + "weft doctor --no-nodes").output, HasSubstr("sbatch has no --dag"));
}

TEST_F(Admin, TheDoctorFindsPortsThatCannotBeReached) {
  const os::Captured broken = sh("WEFT_INTERFACE=none  weft doctor -- -N2");
  EXPECT_EQ(broken.code, 1);
  EXPECT_THAT(broken.output, HasSubstr("FAULT  ports"));
}

TEST_F(Admin, TheDoctorFindsUnusableDisks) {
  EXPECT_THAT(sh("weft doctor --part node -- /usr/share /usr /absent").output,
              AllOf(HasSubstr("FAULT  local disk"), HasSubstr("does not see /absent")));
}

TEST_F(Admin, TheControllerSurvivesAThousandForgedPlans) {
  std::mt19937 random(1);
  const std::vector<std::string> pieces{"node1",
                                        "node2",
                                        ",",
                                        ",,",
                                        "[",
                                        "]",
                                        "[1-99999999]",
                                        "-",
                                        "%s%n",
                                        "\xff\xfe",
                                        "\n",
                                        "=",
                                        " ",
                                        "/etc/passwd",
                                        "*9",
                                        "1s",
                                        "18446744073709551616",
                                        "-1",
                                        std::string(70'000, 'n'),
                                        std::string(9000, ',')};
  const auto forged = [&] {
    std::string value;
    for (auto count = random() % 4; count > 0 && value.size() < 50'000; --count)
      value += pieces[random() % pieces.size()];
    return value;
  };
  for (int index = 0; index < 1000; ++index) {
    // Most predictions are valid, because the plugin looks at the other fields only then.
    std::string fields =
        std::string("\0#!/bin/sh\0WEFT_PREDICTION=", 27) + (index % 5 == 0 ? forged() : "1s") + '\0';
    for (const char* name :
         {"WEFT_NODES=", "WEFT_TASKS=", "WEFT_PARTITION=", "WEFT_CONSTRAINT=", "WEFT_PICKED_PARTITION="})
      fields += name + forged() + '\0';
    write("plans/" + std::to_string(index), fields);
    write("comments/" + std::to_string(index), "weft: planned for " + forged().substr(0, 1000));
  }
  write("forger", "#!/bin/sh\nexec cat plans/$PLAN");

  const std::string before = out("cat $WEFT_TEST_CLUSTER/spool/slurmctld.pid");
  out(with_own_settings("s|weft=.*|weft=$PWD/forger|") + R"sh(chmod +x forger
      for plan in $(seq 0 999); do
        PLAN=$plan sbatch --test-only --dag x -x node3 || true
        [ $((plan % 5)) != 0 ] || sbatch --test-only --comment "$(cat comments/$plan)" --wrap true || true
      done 2> answers)sh");
  EXPECT_THAT(read("answers"), AllOf(HasSubstr("to start at"), HasSubstr("Invalid node name"),
                                     Not(HasSubstr("Unable to contact"))));
  EXPECT_EQ(out("cat $WEFT_TEST_CLUSTER/spool/slurmctld.pid"), before);
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(status()["state"], "succeeded");
}

}  // namespace
}  // namespace weft::test
