#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

class Checkpointing : public AtSite {
 protected:
  /// The task ends at once if it finds a checkpoint.
  void write_flow() const {
    write("solver", R"(#!/bin/bash
#SBATCH -p slow
if [ -e state ]; then cp state result; exit; fi
trap 'echo saved > state; exit' USR1
touch started
while true; do sleep 0.2 || true; done
)");
    write("flow.yaml",
          "tasks: {t: {script: solver, estimate: 10m, updates: state, outputs: result, "
          "checkpoint: {signal: USR1, grace: 40s}}}");
  }

  std::string outcomes() const { return out("weft show t --json | jq -r '.attempts[].outcome' | xargs"); }
};

TEST_F(Checkpointing, ATasksOwnJobIsFollowedByAnother) {
  configure({"PartitionName=slow MaxTime=1"});
  write_flow();
  run_job("sbatch --dag flow.yaml --dag-mode jobs");
  EXPECT_EQ(read("result"), "saved\n");
  EXPECT_EQ(outcomes(), "stopped success");
}

TEST_F(Checkpointing, APreemptedTaskSavesItsState) {
  write_flow();
  const std::string job = out("sbatch --parsable --dag flow.yaml -w node1; await 'ls | grep -q started'");
  colleague("srun --qos=urgent --exclusive -w node1 true");
  out("scontrol update JobId=" + job + " StartTime=now; weft status --watch");
  EXPECT_EQ(read("result"), "saved\n");
}

}  // namespace
}  // namespace weft::test
