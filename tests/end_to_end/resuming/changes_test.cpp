#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Changes = Sandbox;

TEST_F(Changes, WhatACommandNamesOrAScriptImportsCounts) {
  write("tools/main.py", "import helper\nprint(helper.value)\n");
  write("tools/helper.py", "value = 1\n");
  write("tools/run.sh", ". \"$(dirname \"$0\")/lib.sh\"\n");
  write("job.sh", "#!/bin/sh\n#SBATCH -i stdin.txt\necho batch >> ran\n");
  write("flow.yaml", R"(
tasks:
  python: {run: python3 -B linked.py; echo python >> ran}
  shell: {run: sh tools/run.sh; echo shell >> ran}
  option: {run: wc --files0-from=list; echo option >> ran}
  loop: {run: 'for s in a b; do cat parts/$s.txt; done; echo loop >> ran'}
  folder: {run: echo folder >> ran, inputs: [data]}
  batch: {script: job.sh}
)");
  out("mkdir -p parts data/deep; touch tools/lib.sh list parts/{a,b}.txt data/deep/x stdin.txt; ln -s "
      "tools/main.py linked.py; weft run flow.yaml");
  EXPECT_EQ(rerun_after("echo '# new' >> tools/helper.py"), "python");
  EXPECT_THAT(read("said"), HasSubstr("python will run: 'tools/helper.py', which it names, changed"));
  EXPECT_EQ(rerun_after("echo '# new' >> tools/lib.sh"), "shell");
  EXPECT_EQ(rerun_after("printf list > list"), "option");
  EXPECT_EQ(rerun_after("echo 1 > parts/b.txt"), "loop");
  EXPECT_EQ(rerun_after("echo 1 > data/deep/x"), "folder");
  EXPECT_EQ(rerun_after("echo 1 > stdin.txt"), "batch");
  EXPECT_EQ(rerun_after("touch parts/c.txt in; echo 1 > tools/unused.py"), "");
}

class ChangedVariables : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", "tasks: {a: {run: ': $TOKEN $TMPDIR $SLURM_JOB_NAME $HOSTNAME; echo a >> ran'}}");
    EXPECT_EQ(rerun_after("export TOKEN=first-secret"), "a");
  }
};

TEST_F(ChangedVariables, OnesThatDifferInEveryJobDoNotCount) {
  EXPECT_EQ(rerun_after("export TOKEN=first-secret TMPDIR=$PWD SLURM_JOB_NAME=x UNUSED=1"), "");
}

TEST_F(ChangedVariables, OneThatACommandNamesCounts) {
  EXPECT_EQ(rerun_after("export TOKEN=second-secret"), "a");
  EXPECT_THAT(read("said"), HasSubstr("the environment variable TOKEN changed"));
}

TEST_F(ChangedVariables, TheirValuesAreNotStored) {
  rerun_after("export TOKEN=second-secret");
  EXPECT_EQ(sh("grep -r secret .weft weft-runs").code, 1);
}

TEST_F(Changes, ANewRowThatRenamesTheMembersRerunsOnlyWhatItReaches) {
  write("sheet.csv", "sample,lane\na,1\nb,1\n");
  write("flow.yaml", R"(
tasks:
  align: {foreach: {table: sheet.csv}, run: echo $sample$lane | tee -a ran > bam/$sample$lane, outputs: [bam/$sample$lane]}
  merge: {run: cat bam/* > all; echo merge >> ran, inputs: [bam/*], outputs: [all]}
)");
  EXPECT_EQ(rerun_after("true"), "a1 b1 merge");
  EXPECT_EQ(rerun_after("echo a,2 >> sheet.csv"), "a2 merge");
}

TEST_F(Changes, ALinkThatNowPointsToASimilarFileCounts) {
  write("flow.yaml", "tasks: {a: {run: cat reference >> ran, inputs: [reference]}}");
  EXPECT_EQ(rerun_after("echo 1 > v1; echo 2 > v2; touch -d 2020-01-01 v1 v2; ln -s v1 reference"), "1");
  EXPECT_EQ(rerun_after("ln -sfn v2 reference"), "2");
}

TEST_F(Changes, AResumeKeepsSubWorkflowsWithinMaxParallel) {
  write("work.sh", "mkdir lock && sleep 0.2 && rmdir lock && echo $i >> ran");
  write("sub.yaml", "tasks: {t: {run: sh work.sh}, u: {run: 'true'}}");
  write("flow.yaml", "tasks: {sub: {foreach: {i: 1..3}, workflow: sub.yaml, max_parallel: 1}}");
  out("weft run flow.yaml --cores 3; : > ran; echo >> work.sh; weft run flow.yaml --cores 3 --resume");
  EXPECT_EQ(out("sort ran | xargs"), "1 2 3");
}

}  // namespace
}  // namespace weft::test
