#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

using Queue = OnCluster;

TEST_F(Queue, AShortWorkflowStartsAtOnceWhenTheFastestNodeIsBusy) {
  occupy("node1");
  run_job("sbatch --dag flow.yaml" + with_speeds(4));
  EXPECT_EQ(out("weft status --json | jq -c '[.state, .nodes[].name]'; squeue -h -n other -o %t"),
            "[\"succeeded\",\"node2\",\"node3\"]\nR");
}

TEST_F(Queue, ALongWorkflowWaitsForTheFastestKindOfNode) {
  occupy("node1");
  write("long.yaml", "tasks: {t: {run: 'true', estimate: 10h}}");
  EXPECT_THAT(sh("sbatch --dag long.yaml" + with_speeds(4)).errors,
              HasSubstr("Slurm expects it to start in"));
  EXPECT_THAT(out("squeue -h -n long -o '%t|%n|%x|%l'"),
              ::testing::MatchesRegex(R"(PD\|\|node\[2-3\]\|[4-9]:..:00)"));
}

TEST_F(Queue, ALooseDeadlineTakesCheaperNodesThanATightOne) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..12}, run: 'true', estimate: 100s}}");
  write("priced.yaml", "nodes: {node1: {speed: 4, price: 36}, \"node[2-3]\": {speed: 1, price: 3.6}}");
  const std::string submit =
      "sbatch --dag flow.yaml --dag-platform priced.yaml --dag-history off --dag-deadline ";
  const std::string outcome =
      "weft status --json | jq -c '[.state, (.predicted_cost * 10 | round), .cost > 0, .nodes[].name]'";
  run_job(submit + "11m");
  EXPECT_EQ(out(outcome), R"(["succeeded",12,true,"node2","node3"])");
  run_job(submit + "4m");
  EXPECT_THAT(out(outcome), HasSubstr(R"(true,"node1")"));
  EXPECT_THAT(sh(submit + "1m").errors, HasSubstr("the nearest has makespan 3m20s"));

  // With no prices of their own, nodes have those of their partition.
  const std::string either = "sbatch -p main,slow --dag flow.yaml" + with_speeds(4) + " --dag-deadline ";
  const auto partition_of = [&](const std::string& command) {
    return out("scontrol -o show job $(" + command +
               " --parsable --hold) | grep -o ' Partition=[^ ]*' | cut -d= -f2");
  };
  EXPECT_EQ(partition_of(either + "1h"), "slow");
  EXPECT_EQ(partition_of(either + "5m"), "main");
  EXPECT_EQ(partition_of("weft submit flow.yaml --deadline 1h -- -p main,slow"), "slow");
  EXPECT_THAT(sh(submit + "1h --begin now+2hours").errors, HasSubstr("in the queue"));
}

TEST_F(Queue, AJobTakesACheapBatchHostForTheTailOfItsWork) {
  write("flow.yaml", R"(
tasks:
  wide: {foreach: {i: 1..20}, run: 'true', estimate: 1h}
  tail: {after: wide, run: 'true', estimate: 2h}
)");
  write("priced.yaml", "nodes: {node1: {speed: 1, price: 0.1}, node2: {speed: 10, price: 9}}");
  EXPECT_EQ(held("sbatch --dag flow.yaml --dag-platform priced.yaml --dag-deadline 8h", "%n"), "node[1-2]");
}

/// The user has a reservation of node2.
using Reserved = OnCluster;

TEST_F(Reserved, AJobIsPlannedAroundAReservationThatItDoesNotName) {
  EXPECT_EQ(held("sbatch --dag flow.yaml", "%n"), "node[1,3]");
}

TEST_F(Reserved, AJobIsPlannedInsideTheReservationThatItNames) {
  run_job("sbatch --reservation=mine --dag flow.yaml");
  EXPECT_EQ(out("weft status --json | jq -c '[.state, .nodes[].name]'"), R"(["succeeded","node2"])");
}

using TimeLimits = OnCluster;

// A job has a minute at least, so these share one test.
TEST_F(TimeLimits, ARunGoesOnInASuccessorUnlessItIsCancelledOrMakesNoProgress) {
  write("defers/flow.yaml", R"(
tasks:
  bad: {run: echo bad >> ran; false, retries: 1}
  first: {run: 'echo first >> ran; mkdir $WEFT_LOCAL/d; echo kept > $WEFT_LOCAL/d/f; sleep 20', outputs: [$WEFT_LOCAL/d], estimate: 20s}
  second: {run: 'cat $WEFT_LOCAL/d/f >> ran', inputs: [$WEFT_LOCAL/d/f], estimate: 38s}
)");
  write("overruns/flow.yaml", R"(
tasks:
  first: {run: echo first >> ran}
  second: {after: first, run: 'echo second >> ran; if [ $WEFT_ATTEMPT = 1 ]; then sleep 300; fi'}
)");
  write("stuck/flow.yaml", "tasks: {long: {run: touch ran, estimate: 5m}}");
  write("cancelled/flow.yaml", "tasks: {a: {run: 'true'}, b: {after: a, run: touch ran, estimate: 5m}}");
  with_speeds();
  const std::string submit =
      "sbatch --parsable --dag flow.yaml --dag-platform ../site.yaml --dag-history off -t 1 -w ";
  out("cd defers; " + submit +
      "node1 > job; sbatch -o /dev/null -d afterany:$(cat job) --wrap 'echo dependent >> ran'");
  out("cd overruns; (" + submit + "node2 --wait > job; echo $? > code) >/dev/null 2>&1 &");

  EXPECT_THAT(sh("cd stuck; " + submit + "node3; weft status --watch").output,
              HasSubstr("no task ended in a whole job of 60s"));
  // Another job takes the node between the two.
  out("cd cancelled; job=$(" + submit +
      R"sh(node3); other=$(sbatch --parsable -o /dev/null -w node3 --wrap 'sleep 300')
      await '[ -n "$(squeue -h -t PD -n flow -o %n | grep node3)" ] && [ "$(squeue -h -j '$other' -o %t)" = R ]'
      weft cancel $job; scancel $other)sh");
  EXPECT_EQ(out("cd cancelled; weft status --json | jq -r .state"), "cancelled");
  EXPECT_FALSE(exists("stuck/ran") || exists("cancelled/ran"));

  out("cd defers; await grep -q dependent ran");
  EXPECT_EQ(out("sort defers/ran | xargs; tail -1 defers/ran"), "bad bad dependent first kept\ndependent");
  out("await test -s overruns/code");
  EXPECT_EQ(read("overruns/code") + read("overruns/ran"), "0\nfirst\nsecond\nsecond\n");
}

TEST_F(Queue, AJobIsSizedForTheTasksThatWillBeAdded) {
  write("sub.yaml",
        "tasks: {t: {run: echo $WEFT_NODE > $WEFT_LOCAL/$f_stem, outputs: [$WEFT_LOCAL/$f_stem], estimate: "
        "1m}}");
  write("flow.yaml", R"(
tasks:
  each: {foreach: {f: {glob: "*.in"}}, workflow: sub.yaml, outputs: [$WEFT_LOCAL/$f_stem]}
  gather: {run: cat $WEFT_LOCAL/* | wc -l > count, inputs: [$WEFT_LOCAL/*], estimate: 1s}
)");
  run_job("touch {1..12}.in; sbatch --dag flow.yaml" + with_speeds(1.1));
  EXPECT_EQ(read("count"), "12\n");
  EXPECT_EQ(status()["nodes"].size(), 3);
}

}  // namespace
}  // namespace weft::test
