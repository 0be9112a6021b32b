#include <map>

#include "tests/cluster/on_cluster.hpp"
#include "weft/base/units.hpp"

namespace weft::test {
namespace {

/// These need a quiet machine.
using Measured = OnCluster;

TEST_F(Measured, ARunFollowsAPlanThatTheNextSubmissionCanRepeat) {
  const std::string job = run_job("sbatch --dag flow.yaml --dag-replan off --dag-history off");
  const Json run = status();
  std::map<std::string, int> tasks_on;
  for (const Json& entry : run["tasks"]) {
    const std::string node = entry["predicted_node"];
    EXPECT_EQ(out("weft logs " + job + " " + entry["name"].get<std::string>()), (node + " on ").append(node));
    ++tasks_on[node];
  }
  EXPECT_GT(tasks_on["node1"], tasks_on["node3"]);

  const os::Captured next = sh("sbatch --test-only --dag flow.yaml");
  EXPECT_THAT(next.errors, AllOf(HasSubstr("predicted makespan"), Not(HasSubstr("node records"))));
  EXPECT_NEAR(json("weft plan flow.yaml --json")["makespan"], run["predicted_makespan"], 1e-6);
}

TEST_F(Measured, TheProbeMeasuresTheClusterAsItWasSetUp) {
  const auto near = [](double value, double wanted) { return std::abs((value / wanted) - 1) <= 0.15; };
  // Other work or a wandering clock can spoil a measurement, so one good one of a few will do.
  Json probed;
  for (int attempt = 0; attempt < 12; ++attempt) {
    probed = json("salloc -Q -N3 --exclusive --mem=0 weft probe --json");
    const double fastest = probed["nodes"]["node1"]["speed"];
    if (near(probed["nodes"]["node2"]["speed"], fastest / 2) &&
        near(probed["nodes"]["node3"]["speed"], fastest / 4) &&
        near(parse_bandwidth(probed["network"]["bandwidth"].get<std::string>()).bytes_per_second, 50e6) &&
        !probed.contains("links")) {
      EXPECT_EQ(probed["nodes"]["node3"]["memory"], "1024M");
      return;
    }
  }
  FAIL() << probed;
}

using Cluster = OnCluster;

TEST_F(Cluster, ScancelLeavesNoProcess) {
  write_stubborn_workflow();
  out(R"sh(
    job=$(sbatch --parsable -N3 --dag flow.yaml); await test -e started
    weft status --json | jq .nodes[].pid >> pids
    scancel $job; await '[ -z "$(squeue -h)" ]'
    for pid in $(cat pids); do await gone $pid; done)sh");
  EXPECT_EQ(status()["state"], "cancelled");
  EXPECT_EQ(task("stubborn")["state"], "cancelled");
  EXPECT_EQ(task("stubborn")["attempts"], 1);
}

TEST_F(Cluster, WeftCancelStopsARunWithoutEndingTheUsersJob) {
  write_stubborn_workflow();
  out(R"(
    job=$(sbatch --parsable -w node2 --wrap 'weft run flow.yaml; touch went-on'); await test -e started
    weft cancel $job; await test -e went-on)");
  EXPECT_EQ(status()["state"], "cancelled");
}

TEST_F(Cluster, AJobRunsTheWorkflowAsItWasSubmitted) {
  write("it's here/flow $x.yaml",
        "name: \"a\\n#SBATCH -N9 $(x)\"\ntasks: {a: {run: 'echo old $WEFT_LOCAL'}}");
  out(R"(
    job=$(sbatch --parsable --hold --export=NONE --dag "it's here/flow \$x.yaml")
    echo broken > "it's here/flow \$x.yaml"; scontrol release $job; weft status --watch $job)");
  EXPECT_THAT(out("weft logs a"), HasSubstr("old " + out("echo $WEFT_TEST_CLUSTER") + "/local/weft-"));
}

TEST_F(Cluster, ATaskCanUseSlurmItself) {
  write("flow.yaml", "tasks: {a: {run: 'srun --overlap -N1 -n1 true; sbatch --hold -J inner --wrap true'}}");
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(out("squeue -h -n inner -o '%n|%k'"), "|(null)");
}

TEST_F(Cluster, WeftRunUsesTheAllocationAroundIt) {
  out("salloc -Q -w node2,node3 weft run flow.yaml");
  EXPECT_EQ(out("weft status --json | jq -c '[.tasks[].node] | unique'"), R"(["node2","node3"])");
}

TEST_F(Cluster, AnInputMayComeFromTheJobThatIsWaitedFor) {
  write("flow.yaml", "tasks: {a: {run: cat data, inputs: [data]}}");
  run_job("sbatch --dag flow.yaml -d afterok:$(sbatch --parsable --wrap 'sleep 1; echo late > data')");
  EXPECT_EQ(out("weft logs a"), "late");
}

TEST_F(Cluster, ALocalFileCrossesBetweenNodesWithoutLeavingACopy) {
  write("flow.yaml", R"(
defaults: {dir: $WEFT_LOCAL}
tasks:
  write: {run: head -c 20MB /dev/urandom | tee f | cksum, outputs: [$WEFT_LOCAL/f], constraint: fast}
  read: {run: cksum < f, inputs: [$WEFT_LOCAL/f], constraint: old}
)");
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(out("weft logs read"), out("weft logs write"));
  EXPECT_EQ(status()["transferred_bytes"], 20'000'000);
  EXPECT_EQ(out("srun -N3 find $WEFT_TEST_CLUSTER/local -name f"), "");
  EXPECT_THAT(sh("sbatch --test-only --dag flow.yaml").errors, HasSubstr("from 1 earlier run"));
}

using Mosaic = OnCluster;

TEST_F(Mosaic, HasTheSamePixelsAsASerialRun) {
  out(R"(
    cp -R ~/examples/mosaic serial; cp -R ~/examples/mosaic parallel
    (cd serial; ./serial.sh) & (cd parallel; sbatch --wait --dag flow.yaml); wait $!)");
  EXPECT_GT(read("serial/mosaic.png").size(), 100'000);
  EXPECT_THAT(out("cat parallel/weft-runs/*/report.html"), HasSubstr(R"("state":"succeeded")"));
  EXPECT_GE(json("cd parallel; weft status --json")["queue_wait_seconds"], 0);
  EXPECT_EQ(out("cmp serial/mosaic.png parallel/mosaic.png; cmp serial/mosaic.fits parallel/mosaic.fits"),
            "");
}

}  // namespace
}  // namespace weft::test
