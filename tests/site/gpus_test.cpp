#include "tests/site/in_job.hpp"

namespace weft::test {
namespace {

/// Prints the GPUs that a program for CUDA or HIP would use, by their indices on the node. A runtime numbers
/// the devices that it can open, and each variable then picks from what the last one left.
constexpr const char* kProgram = R"sh(
gpus=()
for file in $(sed -n "s/^NodeName=$SLURMD_NODENAME .*File=\([^ ]*\).*/\1/p" $WEFT_TEST_CLUSTER/etc/gres.conf); do
  if { true < $file; } 2> /dev/null; then gpus+=(${file##*gpu}); fi
done
pick() {
  local all=("${gpus[@]}")
  gpus=()
  for place in ${1//,/ }; do [[ $place != -* && ${all[place]} ]] || break; gpus+=(${all[place]}); done
}
if [ $1 = hip ]; then
  [ -z "${ROCR_VISIBLE_DEVICES+set}" ] || pick "$ROCR_VISIBLE_DEVICES"
  CUDA_VISIBLE_DEVICES=${HIP_VISIBLE_DEVICES:-${CUDA_VISIBLE_DEVICES-0,1,2,3}}
fi
pick "${CUDA_VISIBLE_DEVICES-0,1,2,3}"
IFS=,; echo "$SLURMD_NODENAME:${gpus[*]}"
)sh";

class Gpus : public InJob {
 protected:
  void SetUp() override {
    InJob::SetUp();
    write("use", kProgram);
  }

  /// Runs two tasks at once in a job that has GPUs 2 and 3 of node2. It gives a line for each, with the GPU
  /// that each of these runtimes uses in the task and in its steps.
  std::string used_by_two_tasks(const std::string& runtimes) const {
    write("flow.yaml", R"sh(
tasks:
  t:
    foreach: {i: 1..2}
    gpus: 1
    timeout: 1m
    run: |
      touch here$i; until [ -e here1 -a -e here2 ]; do sleep 0.1; done
      for launch in "" "srun --gres=gpu:1" "srun --exact -G1"; do
        $launch bash -c 'for runtime in )sh" +
                           runtimes + R"sh(; do bash use $runtime; done'
      done | sort -u | xargs
)sh");
    out(R"sh(sbatch -o /dev/null -w node2 --gres=gpu:2 --mem=100 --wrap 'sleep 600'; await '[ -z "$(squeue -h -t PD)" ]')sh");
    run_job(std::string(kSubmit) + "-N1 -w node2 -c2 --mem=500 --gres=gpu:2");
    return out("{ weft logs t.1; weft logs t.2; } | sort");
  }
};

TEST_F(Gpus, ConfinedTasksUseTheirOwnOfTheJobsGpus) {
  EXPECT_EQ(used_by_two_tasks("cuda hip"), "node2:2\nnode2:3");
}

TEST_F(Gpus, UnconfinedTasksUseTheirOwnOfTheJobsAmdGpus) {
  admin("sed -i 's/$/ Flags=amd_gpu_env/' $WEFT_TEST_CLUSTER/etc/gres.conf");
  configure({"ConstrainDevices=no"});
  EXPECT_EQ(used_by_two_tasks("hip"), "node2:2\nnode2:3");
}

TEST_F(Gpus, UnequalWholeNodesGiveAllTheirGpus) {
  write("flow.yaml", R"(
tasks:
  four: {gpus: 4, run: bash use cuda}
  both: {gpus: 2, nodes: 2, run: srun bash use hip | sort | xargs, after: four}
  none: {nodes: 3, run: 'bash use cuda; srun bash use hip | sort', after: both}
)");
  run_in("-N3 --exclusive --mem=0");
  EXPECT_EQ(out("weft logs four"), "node2:0,1,2,3");
  EXPECT_EQ(out("weft logs both"), "node2:0,1 node3:0,1");
  EXPECT_EQ(out("weft logs none | sort -u | xargs"), "node1: node2: node3:");
}

TEST_F(Gpus, AJobThatAskedForATotalHasThemAll) {
  write("flow.yaml", "tasks: {t: {gpus: 1, nodes: 2, run: bash use cuda}}");
  run_in("-N2 --gpus=5");
  EXPECT_EQ(out("weft logs t | sort | xargs"), "node2:0 node3:0");
}

TEST_F(Gpus, ATasksStepsDivideItsGpus) {
  write("flow.yaml", R"sh(
tasks:
  t:
    gpus: 2
    cores: 2
    timeout: 1m
    run: |
      for i in 1 2; do
        srun -n1 --gres=gpu:1 bash -c "bash use cuda > used$i; until [ -s used1 -a -s used2 ]; do sleep 0.1; done" &
      done
      wait
      sort used? | xargs
      srun -n2 --gpus-per-task=1 bash use cuda | sort | xargs
      ! srun --gres=gpu:3 true
)sh");
  run_in("-w node2 -c2 --gres=gpu:4");
  EXPECT_EQ(out("weft logs t"),
            "node2:0 node2:1\nnode2:0 node2:1\n"
            "srun: error: the step asks for more GPUs on a node (3) than task t has (2)");
}

}  // namespace
}  // namespace weft::test
