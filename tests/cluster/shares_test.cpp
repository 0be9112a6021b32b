// Each node has two cores, to which Slurm binds, and node2 has three GPUs.

#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

using Shares = OnCluster;

TEST_F(Shares, AScriptRunsAsIfItsShareWereItsOwnJob) {
  write("modules/tool", "#%Module\nsetenv TOOL loaded\n");
  write("job.sh", R"sh(#!/bin/bash
#SBATCH -J mine --mem=100 -o %x-%j.out
module load tool
own=$(grep Cpus_allowed_list /proc/self/status)
echo $TOOL $SLURM_JOB_NAME $SLURM_NNODES $SLURM_NTASKS $SLURM_CPUS_PER_TASK $SLURM_MEM_PER_NODE
[ "$(srun hostname) $(srun -c1 grep Cpus_allowed_list /proc/self/status)" = "$SLURM_JOB_NODELIST $own" ]
[ "$(srun -J x --mpi none --label -n 1 -c 1 echo --exact 2>&1)" = "0: --exact" ]
)sh");
  write("flow.yaml",
        "tasks: {t: {script: job.sh, foreach: {i: 1..6}}, two: {cores: 2, run: srun -n2 hostname | wc -l}}");
  run_job("source /usr/share/modules/init/bash; module use $PWD/modules; sbatch -N3 --dag flow.yaml");
  EXPECT_EQ(status()["state"], "succeeded");
  EXPECT_EQ(out("cat mine-*.out | uniq -c | xargs"), "6 loaded mine 1 1 1 100");
  EXPECT_EQ(out("weft logs two"), "2");
}

TEST_F(Shares, EachTaskHasAWorkingJobIdOfItsOwn) {
  write("job.sh", R"sh(#!/bin/bash
#SBATCH -N2 --ntasks-per-node=1
set -e
test -z "$(ls scratch/$SLURM_JOB_ID/mine 2> /dev/null)"
echo $WEFT_TASK > scratch/$SLURM_JOB_ID/mine
test "$(srun sh -c 'cat scratch/$SLURM_JOB_ID/mine' | uniq -c | xargs)" = "2 $WEFT_TASK"
test "$(mpirun --bind-to none hostname | sort -u | wc -l)" = 2
test -n "$(squeue -h -j $SLURM_JOB_ID)"
echo $SLURM_JOB_ID >> ids
rm -rf scratch/$SLURM_JOB_ID
)sh");
  write("one.sh",
        "#!/bin/bash\nset -e\ntouch scratch/$SLURM_JOB_ID/mine\necho $SLURM_JOB_ID >> ids\nrm -rf "
        "scratch/$SLURM_JOB_ID\n");
  write("flow.yaml",
        "tasks: {t: {foreach: {i: 1..2}, script: job.sh}, u: {foreach: {i: 1..3}, script: one.sh}}");
  // As a site's prolog would, in a folder that users may write to or not.
  for (const std::string mode : {"u+w", "a-w"}) {
    out("job=$(sbatch --parsable --hold --dag flow.yaml); mkdir -p scratch/$job; touch scratch/$job/sites; "
        "chmod " +
        mode +
        " scratch; scontrol release $job; weft status --watch $job; chmod u+w scratch; test -e "
        "scratch/$job/sites");
    EXPECT_EQ(out("sort -u ids | wc -l; rm ids"), "5");
  }
}

TEST_F(Shares, OutsideAJobAScriptsSrunGetsOneOfItsOwn) {
  write("job.sh", "#!/bin/bash\ntest -n \"$SLURM_JOB_ID\" && srun -w node2 hostname\n");
  write("flow.yaml", "tasks: {t: {script: job.sh}}");
  EXPECT_THAT(out("weft run flow.yaml >&2; weft logs t"), testing::EndsWith("node2"));
}

TEST_F(Shares, AnOpenMpiProgramRunsOnJustTheNodesOfItsTask) {
  write("sum.c", R"(#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main() {
  int one = 1, ranks = 0;
  MPI_Init(NULL, NULL);
  MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("%s:%d\n", getenv("SLURMD_NODENAME"), ranks);
  return MPI_Finalize();
})");
  write("job.sh", "#!/bin/bash\n#SBATCH -N2 --ntasks-per-node=2 -C old\nsrun --mpi=pmix ./sum\n");
  write("flow.yaml", R"(
defaults: {timeout: 2m, env: {OMPI_MCA_btl: 'self,tcp', OMPI_MCA_pml: ob1, OMPI_MCA_mpi_yield_when_idle: 1}}
tasks:
  step: {run: ./sum, nodes: 2, env: {SLURM_MPI_TYPE: pmix}}
  launcher: {run: mpirun --bind-to none ./sum, nodes: 2}
  script: {script: job.sh}
)");
  run_job("mpicc sum.c -o sum; sbatch -N3 --dag flow.yaml");
  for (const auto& [name, ranks] : {std::pair("step", "2"), {"launcher", "2"}, {"script", "4"}}) {
    const std::set<std::string> nodes = task(name)["nodes"];
    ASSERT_EQ(nodes.size(), 2);
    EXPECT_EQ(out("weft logs " + std::string(name) + " | grep ^node | sort -u"),
              *nodes.begin() + ":" + ranks + "\n" + *nodes.rbegin() + ":" + ranks);
  }
}

TEST_F(Shares, TasksGetOnlyTheFreeGpusOfTheirJob) {
  write("flow.yaml", R"sh(
tasks:
  gpu:
    foreach: {i: 1..4}
    gpus: 1
    run: |
      mkdir held$CUDA_VISIBLE_DEVICES
      srun printenv CUDA_VISIBLE_DEVICES | grep -x $CUDA_VISIBLE_DEVICES >> used
      for gpu in 0 1 2; do if true < $WEFT_TEST_CLUSTER/etc/gpu$gpu; then echo $gpu >> opened; fi; done
      rmdir held$CUDA_VISIBLE_DEVICES
  cpu: {foreach: {i: 1..8}, run: 'test -z "$CUDA_VISIBLE_DEVICES"'}
)sh");
  run_job("sbatch -N3 --dag flow.yaml");
  EXPECT_EQ(out("weft status --json | jq -c '[.state, (.nodes | length)]'; sort -u used; rm used opened"),
            "[\"succeeded\",3]\n0\n1");

  out(R"sh(sbatch -o /dev/null -t 60 --gres=gpu:1 --mem=100 --wrap 'sleep 3600'; await '[ -z "$(squeue -h -t PD)" ]')sh");
  run_job("sbatch --dag flow.yaml");
  EXPECT_EQ(status()["state"], "succeeded");
  // The job sees only the second device, and so numbers it 0.
  EXPECT_EQ(out("sort -u used; sort -u opened"), "0\n1");
}

TEST_F(Shares, ADagmanFileRuns) {
  write("a.sh", "#!/bin/bash\n#SBATCH -c2\necho $greeting $SLURM_CPUS_PER_TASK > a.out\n");
  write("b.sub", "executable = /bin/cat\ninput = a.out\noutput = b.out\nqueue");
  write("x.dag", "JOB a a.sh\nJOB b b.sub\nVARS a greeting=\"hello\"\nPARENT a CHILD b");
  run_job("sbatch --dag x.dag");
  EXPECT_EQ(read("b.out"), "hello 2\n");
}

}  // namespace
}  // namespace weft::test
