#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::ContainsRegex;

/// Slurm's own ports stay open, so only weft's connections are stopped.
class Network : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    // Of the two old nodes, a task then goes to node2.
    write("site.yaml", "nodes: {node1: {speed: 1}, node2: {speed: 4}, node3: {speed: 1}}");
    write("flow.yaml", R"(
tasks:
  make: {run: echo data > $WEFT_LOCAL/part, outputs: [$WEFT_LOCAL/part], constraint: fast}
  use:
    run: cp $WEFT_LOCAL/part copy; squeue -h -j $WEFT_JOB_ID -o %N > held; ss -Hltnp > listening
    inputs: [$WEFT_LOCAL/part]
    outputs: [copy]
    constraint: old
)");
  }

  void TearDown() override {
    for (const std::string& node : with_rules_) on_node(node, "nft delete table inet test");
    AtSite::TearDown();
  }

  void use_own_ports(const std::string& more_settings = "") const {
    set_site_file("Ports=7000-7019\n" + more_settings);
    test_cluster({"firewall", "on", "7000-7019"});
  }

  /// `hook` is input or output, and `verdict` what happens to a packet for weft's ports.
  void block(const std::string& node, const std::string& hook, const std::string& verdict) {
    with_rules_.push_back(node);
    on_node(node, "nft 'table inet test { chain rules { type filter hook " + hook +
                      " priority -1; tcp dport 7000-7019 " + verdict + "; }; }'");
  }

  /// Returns what the job printed, once it has left the queue.
  std::string job_output() const {
    sh(std::string(kSubmit) + R"sh( -o said; weft status --watch || :; await '[ -z "$(squeue -h)" ]')sh");
    return read("said");
  }

  static constexpr const char* kSubmit = "sbatch -N3 --dag flow.yaml --dag-platform site.yaml";
  std::vector<std::string> with_rules_;
};

TEST_F(Network, TheSitesFileNamesThePorts) {
  use_own_ports();
  job_output();
  EXPECT_EQ(read("copy"), "data\n");
  EXPECT_EQ(out("grep '\"weft\"' listening | grep -c ':70[01][0-9] '"), "2");
  EXPECT_EQ(out("grep -c '\"weft\"' listening"), "2");
}

TEST_F(Network, ANodeThatCannotReachTheCoordinatorIsGivenBack) {
  use_own_ports();
  block("node3", "output", "reject with tcp reset");
  EXPECT_THAT(job_output(),
              AllOf(ContainsRegex("node3 cannot reach the coordinator at [0-9.]+:70.. .refused"),
                    HasSubstr("open TCP ports 7000-7019"), HasSubstr("giving node3 back")));
  EXPECT_EQ(read("held"), "node[1-2]\n");
  EXPECT_EQ(status()["state"], "succeeded");
}

TEST_F(Network, TheOtherRanksEndWhenATasksFirstNodeIsLost) {
  write("site.yaml", "nodes: {node1: {}, 'node[2-3]': {features: [mpi]}}");
  write("flow.yaml", R"(
tasks:
  ranks:
    nodes: 2
    constraint: mpi
    run: |
      if [ -e first ]; then exit; fi
      echo $WEFT_NODE > first
      srun bash -c 'flock /tmp/rank-$SLURMD_NODENAME -c "touch up-$SLURMD_NODENAME; sleep 600"'
)");
  out(R"sh(sbatch --dag flow.yaml -N3 --dag-platform site.yaml --dag-node-timeout 5s
           await '[ "$(ls | grep -c ^up-)" = 2 ]')sh");
  const std::string first = read("first").substr(0, 5);
  const std::string other = first == "node2" ? "node3" : "node2";
  test_cluster({"fault", "partition", first});
  out("await 'weft status | grep -q \"was lost\"'");
  EXPECT_EQ(on_node(other, "flock --wait 5 /tmp/rank-" + other + " echo ended"), "ended");
  test_cluster({"fault", "heal", first});
  out("weft status --watch");
}

TEST_F(Network, ARunThatNeedsABlockedNodeFails) {
  set_site_file("Ports=7000-7019");
  EXPECT_THAT(job_output(), AllOf(HasSubstr("cannot use node[2-3]"), HasSubstr("(dropped, with no answer)"),
                                  HasSubstr("the workflow cannot run on the other nodes")));
  EXPECT_EQ(status()["state"], "failed");
}

TEST_F(Network, ARunThatMayNotGiveABlockedNodeBackFails) {
  use_own_ports("GiveBack=no");
  block("node3", "output", "reject with tcp reset");
  EXPECT_THAT(job_output(), HasSubstr("this site does not let weft give nodes back"));
  EXPECT_EQ(status()["state"], "failed");
}

TEST_F(Network, ANodeThatOthersCannotFetchFromIsGivenBack) {
  use_own_ports();
  block("node3", "input", "reject with tcp reset");
  EXPECT_THAT(job_output(), HasSubstr("node2 cannot reach node3 at "));
  EXPECT_EQ(read("held"), "node[1-2]\n");
}

TEST_F(Network, AWorkflowOfSharedFilesNeedsNoLinkBetweenAgents) {
  use_own_ports();
  block("node2", "input", "reject with tcp reset");
  write("flow.yaml", "tasks: {last: {run: echo $WEFT_NODE > ran, constraint: old}}");
  EXPECT_THAT(job_output(), HasSubstr("that does not matter here"));
  EXPECT_EQ(read("ran"), "node2\n");
}

TEST_F(Network, AFullRangeNamesTheSettingToWiden) {
  set_site_file("Ports=60001-60002");
  EXPECT_THAT(
      sh("echo 'tasks: {t: {run: \"true\"}}' > one.yaml;"
         "sbatch -N1 -o said --dag one.yaml; weft status --watch")
          .output,
      ContainsRegex("every TCP port from 60001 to 60002 is in use on node.; .* widen Ports in weft.conf"));
}

TEST_F(Network, ANodeWithASlowPrologIsWaitedFor) {
  admin(R"sh(prolog=$WEFT_TEST_CLUSTER/etc/slow-prolog
             echo "#!/bin/sh
             [ \$SLURMD_NODENAME != node3 ] || until grep -qs prolog $PWD/said; do sleep 0.5; done" > $prolog
             chmod 755 $prolog)sh");
  configure({"TaskProlog=" + admin("echo $WEFT_TEST_CLUSTER/etc/slow-prolog")});
  EXPECT_THAT(job_output(),
              AllOf(HasSubstr("waiting for Slurm to start the agents on node3"), HasSubstr("on 3 nodes")));
  EXPECT_EQ(read("held"), "node[1-3]\n");
}

TEST_F(Network, ANodeWithOnlyIpv6JoinsNodesWithBoth) {
  use_own_ports();
  for (const std::string number : {"1", "2", "3"})
    on_node("node" + number, "ip address replace fd77::" + number + "/64 dev eth0 nodad");
  // Slurm still needs its IPv4.
  block("node2", "output", "meta nfproto ipv4 reject with tcp reset");
  EXPECT_THAT(job_output(), HasSubstr("on 3 nodes"));
  EXPECT_EQ(read("copy"), "data\n");
  for (const std::string number : {"1", "2", "3"})
    on_node("node" + number, "ip address delete fd77::" + number + "/64 dev eth0");
}

using Ipv6 = Network;

TEST_F(Ipv6, FilesMoveBetweenNodesWithoutIpv4) {
  EXPECT_EQ(on_node("node2", "ip -4 -o address show dev eth0"), "");
  EXPECT_THAT(job_output(), HasSubstr("on 3 nodes"));
  EXPECT_EQ(read("copy"), "data\n");
}

}  // namespace
}  // namespace weft::test
