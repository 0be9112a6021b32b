#include "tests/site/in_job.hpp"

namespace weft::test {
namespace {

using Steps = InJob;

TEST_F(Steps, InheritedVariablesReachTasksButNotTheAgentsStep) {
  write(
      "flow.yaml",
      R"(tasks: {t: {cores: 2, run: 'echo $SLURM_MPI_TYPE $SLURM_EXACT $SRUN_CPUS_PER_TASK $SLURM_LABELIO $(nproc)'}})");
  // Each of these would keep the step from starting, or give it less than the job has.
  write("inherited",
        R"(export SLURM_MPI_TYPE=pmi2 SLURM_EXACT=1 SLURM_LABELIO=1 SLURM_EXCLUSIVE=1 SLURM_MEM_PER_CPU=100 \
      SLURM_CPUS_PER_TASK=3 SLURM_TRES_PER_TASK=cpu=1 SRUN_CPUS_PER_TASK=5 SLURM_GPUS=9 SLURM_STEP_GRES=gpu:9 \
      SLURM_NTASKS_PER_GPU=2 SLURM_HOSTFILE=/none SLURM_DISTRIBUTION=arbitrary SLURM_TASK_PROLOG=/bin/false \
      SLURM_CONSTRAINT=none SLURM_THREADS_PER_CORE=4 SLURM_STDINMODE=none SRUN_EXPORT_ENV=NONE
      exec "$@")");
  out("salloc --quiet -w node1 -c2 --mem=500 bash inherited weft run flow.yaml --platform site.yaml");
  EXPECT_EQ(out("weft logs t"), "pmi2 1 1 2");
}

TEST_F(Steps, TheAgentsOutliveATaskThatIsKilledForMemory) {
  write("flow.yaml", R"(
tasks:
  hog: {run: 'tr "\0" "\n" < /proc/$PPID/environ | grep OOM_KILL; echo "${SLURM_OOM_KILL_STEP-0}" > own; tail /dev/zero'}
  next: {timeout: 1m, run: 'until [ -e own ]; do sleep 0.1; done; until weft status | grep -q failed; do sleep 0.2; done'}
)");
  // Slurm has this flag from 24.11.
  out(std::string(kSubmit) +
      "-w node1 -N1 -c2 --mem=150 $(sbatch --help | grep -om1 -- --oom-kill-step || :); ! weft status "
      "--watch");
  EXPECT_THAT(out("weft logs hog"), ::testing::HasSubstr("SLURM_OOM_KILL_STEP=0"));
  EXPECT_EQ(task("next")["state"], "succeeded");
  EXPECT_EQ(task("next")["attempts"], 1);
  EXPECT_EQ(task("hog")["outcome"], "out_of_memory");
}

TEST_F(Steps, AProgramKeepsItsOwnArguments) {
  write("job.sh", R"sh(#!/bin/bash
      show() { srun "$@" bash -c 'echo $SLURM_CPUS_PER_TASK "$@"' - -c x --exact --gres=gpu:1; }
      show --unbuf --cpus-per-t 2
      show -uQc2 --job-n x
      # Those that this release lacks are left out.
      show $(srun --help | grep -oE -- '--(wait-for-children|oom-kill-step)' | sort -u) -K -c 2 --
      )sh");
  write("flow.yaml", "tasks: {t: {script: job.sh, cores: 2}}");
  run_in("-w node1 -c2");
  EXPECT_EQ(out("weft logs t | uniq -c | xargs"), "3 2 -c x --exact --gres=gpu:1");
}

TEST_F(Steps, RanksAreBoundAsUnderSbatch) {
  write("job.sh", R"sh(#!/bin/bash
#SBATCH -N2 --ntasks-per-node=2
      for flags in "" "-n2 --ntasks-per-node=1" --cpu-bind=none --cpu-bind=map_cpu:1,0; do
        srun $flags sh -c 'echo $SLURM_PROCID:$(grep Cpus_allowed_list /proc/self/status | cut -f2)' | sort | xargs
      done)sh");
  write("flow.yaml", "tasks: {t: {script: job.sh}}");
  const std::string plain = out("salloc --quiet -w node[1,3] --ntasks-per-node=2 bash job.sh");
  EXPECT_THAT(plain, ::testing::StartsWith("0:0 1:1 2:0 3:1\n"));
  run_in("-w node[1,3] -c2");
  EXPECT_EQ(out("weft logs t"), plain);
}

TEST_F(Steps, ARunPlansInWhatItsJobWasGranted) {
  write("flow.yaml", "tasks: {t: {run: nproc}}");
  const auto granted = [&](const std::string& flags) {
    run_in(flags);
    return out(
        R"sh(grep -oE '(cores|memory|gpus): [^,}]*' $(ls -dt weft-runs/*/ | head -1)platform.yaml | cut -d' ' -f2- | xargs)sh");
  };
  configure({"NodeName=node1 MemSpecLimit=1096", "NodeName=node2 CoreSpecCount=1",
             "NodeName=node3 CoresPerSocket=1 ThreadsPerCore=2", "PartitionName=slow MaxMemPerCPU=300"});
  EXPECT_EQ(granted("-N3 --exclusive --mem=0"), "2 3000M 2 2048M 4 2 1024M 2");
  configure({"PrivateData=nodes"});
  EXPECT_EQ(granted("-N3 --exclusive --mem=0"), "2 3000M 2 2048M 4 2 1024M 2");
  EXPECT_EQ(granted("-w node3 --threads-per-core=1 --mem=200"), "1 200M");
  EXPECT_EQ(out("weft logs t"), "2");
  // Slurm raises the count of CPUs to cover the memory.
  EXPECT_EQ(granted("-p slow -w node3 -c1 --mem=500"), "2 500M");
}

}  // namespace
}  // namespace weft::test
