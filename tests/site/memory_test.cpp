#include <fmt/core.h>

// The cluster has ConstrainRAMSpace=yes.

#include "tests/site/at_site.hpp"
#include "tests/support/hold_memory.hpp"

namespace weft::test {
namespace {

using ::testing::ContainsRegex;

class JobMemory : public AtSite {
 protected:
  /// Runs the tasks in a job with 400 MiB on one node, and returns the summary.
  std::string run(const std::string& tasks) const {
    write("hold", kHoldMemory);
    write("site.yaml", "nodes: {\"node[1-3]\": {cores: 2}}");
    write("flow.yaml", "defaults: {timeout: 60s}\ntasks:" + tasks);
    return sh("weft status --watch $(weft submit flow.yaml --platform site.yaml -- --parsable -A physics -t "
              "5 "
              "-w node1 -c2 --mem=400)")
        .output;
  }

  /// The hog overruns by running the command while its neighbour holds most of the job's memory.
  std::string run_beside_an_honest_task(const std::string& hog) const {
    return run(R"(
  honest: {run: perl hold 230 full, memory: 260M}
  release: {run: touch go, after_ended: hog}
  hog: {run: 'until ls | grep -qx full; do sleep 0.05; done; )" +
               hog + "', memory: 30M}\n");
  }

  void expect_only_the_hog_to_have_died() const {
    EXPECT_EQ(task("hog")["outcome"], "out_of_memory");
    EXPECT_EQ(task("honest")["outcome"], "success");
    EXPECT_EQ(task("honest")["attempts"], 1) << status()["incidents"];
  }
};

TEST_F(JobMemory, TheTaskThatOverrunsIsTheOneThatDies) {
  EXPECT_THAT(run_beside_an_honest_task("perl hold 200"),
              ContainsRegex("hog failed on node1 .*: out of memory: killed at 1..M, having asked for 30M"));
  expect_only_the_hog_to_have_died();
}

TEST_F(JobMemory, ARankThatOverrunsFailsItsTaskForLackOfMemory) {
  EXPECT_THAT(run("\n  hog: {run: srun perl hold 150, memory: 60M}\n"),
              ContainsRegex("hog failed .*: out of memory: a rank on node1 was killed .* 60M"));
}

TEST_F(JobMemory, WhatARankUsesIsLearnedButNotEnforced) {
  const std::string tasks =
      "\n  ranks: {run: 'srun perl hold $(cat size) full & until ls | grep -qx full; do sleep 0.05; done; "
      "sleep 1; touch go; wait $!'}\n";
  out("echo 110 > size");
  run(tasks);
  EXPECT_NEAR(task("ranks")["peak_memory_bytes"].get<double>() / (1 << 20), 120, 15);
  out("echo 200 > size; rm full go");
  run(tasks);
  EXPECT_EQ(task("ranks")["outcome"], "success");
  EXPECT_GT(task("ranks")["memory_bytes"], 100 << 20);
}

TEST_F(JobMemory, ATaskHasACgroupOfItsOwnOnlyIfTheSiteDelegatesOne) {
  if (std::filesystem::exists("/sys/fs/cgroup/cgroup.controllers"))
    GTEST_SKIP() << "its prolog is for cgroup v1";
  const std::string look = "\n  look: {run: sleep 1; grep :memory /proc/self/cgroup}\n";
  run(look);
  EXPECT_THAT(out("weft logs look"), Not(HasSubstr("/weft-")));

  // Root makes the cgroup, because a step's own belongs to the user only in older releases of Slurm.
  const std::string group = "/sys/fs/cgroup/memory/delegated";
  for (const std::string node : {"node1", "node2", "node3"})
    on_node(node, fmt::format("mkdir -p {0}; chown -R researcher {0}", group));
  write("prolog", "#!/bin/sh\necho $SLURM_TASK_PID > " + group + "/cgroup.procs\n");
  configure({"TaskProlog=" + out("chmod +x prolog; echo $PWD/prolog")});
  run(look);
  EXPECT_THAT(out("weft logs look"), HasSubstr("/delegated/weft-"));
}

}  // namespace
}  // namespace weft::test
