#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

using LongTasks = OnCluster;
using Signals = OnCluster;

/// It counts on until it has been asked twice to save its state, so it needs three jobs.
constexpr const char* kSolver = R"(
asked=0
if [ -e state ]; then read -r asked < state; fi
if ((asked == 2)); then echo done > result; exit; fi
trap 'sleep 4; echo $((asked + 1)) > state; exit' USR1
while true; do sleep 0.2 || true; done
)";

// A job has a minute at least, so these share one test.
TEST_F(LongTasks, ATaskGoesOnFromItsCheckpointInTheNextJob) {
  const std::string files = "updates: state, outputs: result";
  const std::string plain = "tasks: {t: {run: . ./solver, estimate: 10m, " + files;
  write("key/solver", kSolver);
  write("key/flow.yaml", plain + ", checkpoint: {signal: USR1, grace: 40s}}}");
  write("script/solver", std::string("#!/bin/bash\n#SBATCH --signal=B:USR1@40") + kSolver);
  write("script/flow.yaml", "tasks: {t: {script: solver, " + files + "}}");
  write("flag/solver", kSolver);
  write("flag/flow.yaml", plain + "}}");
  const std::string submit = "; sbatch --dag flow.yaml --dag-history off -t 1 -w ";
  out("cd key" + submit + "node1; cd ../script" + submit + "node2; cd ../flag" + submit +
      "node3 --signal USR1@40");
  for (const std::string folder : {"key", "script", "flag"}) {
    SCOPED_TRACE(folder);
    out("cd " + folder + "; weft status --watch");
    EXPECT_EQ(out("cd " + folder + "; await test -e result; cat result"), "done");
    EXPECT_EQ(out("cd " + folder + "; weft show t --json | jq -r '.attempts[].outcome' | xargs"),
              "stopped stopped success");
  }
}

TEST_F(Signals, AUsersSignalReachesTheTasksAndSparesTheAgents) {
  write("flow.yaml", R"(
tasks:
  t: {run: 'trap "touch got; exit" USR1; touch started; while true; do sleep 0.2 || true; done'}
)");
  out(R"sh(job=$(sbatch --parsable --dag flow.yaml); await 'ls | grep -q started'
           scancel --signal USR1 $job; weft status --watch)sh");
  EXPECT_EQ(out("weft status --json | jq -c '[.tasks[0].attempts, .incidents]'"), "[1,[]]");
}

TEST_F(Signals, ASignalThatWouldEndWeftIsRefusedAtThePrompt) {
  EXPECT_THAT(sh("sbatch --dag flow.yaml --signal TERM@60").errors, HasSubstr("checkpoint: {signal"));
}

}  // namespace
}  // namespace weft::test
