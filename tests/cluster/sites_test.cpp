// These suites need clusters that are set up differently. tests/CMakeLists.txt has each suite's flags.

#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

using UnequalCores = OnCluster;

TEST_F(UnequalCores, EachAgentHasItsOwnNodesResources) {
  write("flow.yaml", R"(
defaults: {run: 'true', estimate: 1s}
tasks: {wide: {cores: 4}, deep: {memory: 3G}, small: {foreach: {i: 1..30}}}
)");
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(out("weft status --json | jq -c '[.nodes[].cores]'"), "[4,2,1]");
  EXPECT_EQ(task("wide")["node"], "node1");
  EXPECT_EQ(task("deep")["node"], "node1");
}

TEST_F(UnequalCores, AJobUsesOnlyThePartOfANodeThatItAskedFor) {
  const std::string cores = "weft status --json | jq -c '[.nodes[].cores]'";
  run_job("sbatch --dag flow.yaml -c2");
  EXPECT_EQ(out(cores), "[2,2]");
  run_job("sbatch --dag flow.yaml -n6");
  EXPECT_EQ(out(cores + " | jq add"), "6");
  run_job("sbatch --dag flow.yaml --ntasks-per-node=2 --mem-per-cpu=100");
  EXPECT_EQ(out(cores), "[2,2]");
  EXPECT_EQ(
      out("salloc -Q -w node1 -c3 --mem=300 weft probe --json | jq -c '.nodes.node1 | [.cores, .memory]'"),
      R"([3,"300M"])");
}

using Binding = OnCluster;

TEST_F(Binding, TasksThatRunTogetherGetDifferentCores) {
  write("flow.yaml", R"(
tasks:
  pair:
    foreach: {i: 1..2}
    run: |
      awk '/Cpus_allowed_list/ {print $2}' /proc/self/status
      touch here$i; until [ -e here1 -a -e here2 ]; do sleep 0.05; done
    timeout: 30s
  both: {run: nproc, cores: 2}
)");
  run_job("sbatch --dag flow.yaml -N1");
  EXPECT_THAT(out("weft logs pair.1"),
              AllOf(::testing::MatchesRegex("[0-9]+"), Not(out("weft logs pair.2"))));
  EXPECT_EQ(out("weft logs both"), "2");
}

TEST_F(Binding, ATaskStaysOnTheCoreThatTheJobWasGranted) {
  write("flow.yaml", "tasks: {a: {run: nproc}}");
  run_job("SLURM_CPU_BIND=cores sbatch --dag flow.yaml -c1");
  EXPECT_EQ(out("weft logs a"), "1");
}

using SpankAlone = OnCluster;

TEST_F(SpankAlone, TheScriptPinsTheJob) {
  EXPECT_EQ(held("sbatch --dag flow.yaml -p slow", "%n|%k"), "node[2-3]|weft: predicted 11s");
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(status()["state"], "succeeded");
}

using NoPlugins = OnCluster;

TEST_F(NoPlugins, WeftSubmitTakesThePlaceOfSbatchDag) {
  EXPECT_NE(sh("sbatch --dag flow.yaml").code, 0);
  EXPECT_EQ(held("weft submit flow.yaml -- -x node1", "%n|%k"), "node[2-3]|weft: predicted 11s");
  const std::string job = out("weft submit flow.yaml --algorithm peft -- --wait --parsable");
  const Json run = json("weft status --json " + job);
  EXPECT_EQ(run["state"], "succeeded");
  EXPECT_EQ(run["algorithm"], "peft");
}

}  // namespace
}  // namespace weft::test
