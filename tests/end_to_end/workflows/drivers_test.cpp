#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Drivers : public Sandbox {
 protected:
  /// Runs the lines as a pipeline, and gives what they print.
  std::string said_by(const std::string& lines) const {
    write("pipe.sh", "#!/bin/bash\nexec > said 2>&1\n" + lines + "\ntrue\n");
    sh("timeout 60 weft run pipe.sh");
    return read("said");
  }
};

TEST_F(Drivers, AJobHasItsTextArgumentsAndVariablesAsTheyWereWhenItWasSubmitted) {
  said_by(
      R"sh(printf '#!/bin/sh\n#SBATCH -o first\necho "$1|$WORD|$SLURM_JOB_NAME|${PWD##*/}"\n' > job.sh; mkdir 'a b'
      id=$(WORD='$(touch hit)' sbatch --parsable -H -D 'a b' -J 'x;y' job.sh "it's \$HOME")
      echo 'echo changed' >> job.sh; scontrol release $id)sh");
  EXPECT_EQ(read("a b/first"), "it's $HOME|$(touch hit)|x;y|a b\n");
  EXPECT_EQ(status()["state"], "succeeded");
}

TEST_F(Drivers, ATaskAfterADriverWaitsForTheJobsOfItsJobs) {
  write("pipe.sh", "#!/bin/bash\nsbatch --wrap \"sbatch --wrap 'sleep 0.3; echo $1 > $1.txt'\"\n");
  write("flow.yaml", R"(tasks:
  p: {foreach: {i: [a, b]}, driver: [pipe.sh, $i], outputs: $i.txt}
  all: {run: cat a.txt b.txt > all; echo all >> ran, inputs: [a.txt, b.txt], outputs: all})");
  EXPECT_EQ(rerun_after("true"), "all");
  EXPECT_EQ(read("all"), "a\nb\n");
  EXPECT_EQ(rerun_after("rm slurm-*"), "");
  EXPECT_EQ(out("ls | grep -c slurm- || true"), "0");
}

TEST_F(Drivers, AFailedJobFailsTheRunUnlessThePipelineHasSeenIt) {
  said_by("a=$(sbatch --parsable -J bad --wrap 'exit 3'); sbatch -J next -d afterok:$a --wrap 'touch ran'");
  EXPECT_EQ(status()["state"], "failed");
  EXPECT_EQ(task("pipe/next")["state"], "blocked");
  EXPECT_FALSE(exists("ran"));
  EXPECT_EQ(said_by("sbatch -Q -W -a 1-3 --wrap 'exit $SLURM_ARRAY_TASK_ID'; echo $?; sbatch -Q -W --wrap "
                    "'kill -9 $$'; echo $?"),
            "3\n1\n");
  EXPECT_EQ(status()["state"], "succeeded");
}

TEST_F(Drivers, SrunInTheScriptIsAJobWithItsStreamsAndStatus) {
  EXPECT_THAT(said_by("echo abc | srun tr a-c A-C; srun -n 2 -O printenv SLURM_PROCID | sort; srun sh -c "
                      "'exit 4'; echo $?"),
              ::testing::MatchesRegex("ABC\n0\n1\nsrun: error: .*: task 0: Exited with exit code 4\n4\n"));
}

TEST_F(Drivers, WhatWeftCannotHonourIsRefusedByName) {
  EXPECT_THAT(
      said_by(
          R"sh(sbatch --bb=x --wrap true; sbatch -w node1 --wrap true; sbatch -d afterok: --wrap true; sbatch none.sh
      id=$(sbatch --parsable -H --wrap true); scontrol requeue $id; squeue -j $id -o %y; scancel -s USR1 $id; scancel $id)sh"),
      AllOf(HasSubstr("cannot honour --bb"), HasSubstr("cannot honour --nodelist"),
            HasSubstr("sbatch: error: Batch job submission failed: Job dependency problem\nsbatch: error: "
                      "Unable to open file none.sh\n"),
            HasSubstr("cannot honour 'requeue'"), HasSubstr("the column %y"),
            HasSubstr("cannot honour --signal")));
}

TEST_F(Drivers, TheCallsOfNextflowAreAnswered) {
  EXPECT_EQ(
      said_by(
          R"sh(printf '#!/bin/bash\n#SBATCH -J nf-ALIGN_(1)\n#SBATCH -o %s/.command.log\n#SBATCH --no-requeue\n#SBATCH --signal B:USR2@30\n#SBATCH -c 1\n#SBATCH -t 01:00:00\n#SBATCH --mem 100M\n#SBATCH -p long\ntouch begun; sleep 60\n' $PWD > .command.run
      id=$(sbatch .command.run | grep -oP 'Submitted batch job \K\d+'); until [ -e begun ]; do sleep 0.05; done
      ask() { squeue --noheader -o '%i %t' -t all -p long -u $(id -un) | sed "s/^$id /ID /"; }
      ask; scancel $id; ask)sh"),
      "ID R\nID CA\n");
}

TEST_F(Drivers, TheCallsOfSnakemakesPluginAreAnswered) {
  EXPECT_EQ(said_by(R"sh(run=0b6a4c1e-6a53-4d2f-9c1b-3f1e2d4c5b6a
      id=$(sbatch --parsable --job-name $run --output "logs/%j.log" --export=ALL --comment rule_sort --qos='' -C '' -t 5 --mem 100 \
                  --ntasks=1 --cpus-per-task=1 -D $PWD --wait --wrap='srun -n1 --cpu-bind=q true')
      sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime 2020-01-01T00:00 --endtime now --name $run | sed s/$id/ID/
      squeue --format='%i|%T' --states=all --noheader --name $run | sed s/$id/ID/
      scontrol show config | grep -c ^MinJobAge; scancel $id --clusters=all)sh"),
            "ID|COMPLETED\nID|COMPLETED\n1\n");
  EXPECT_EQ(task("pipe/rule_sort")["state"], "succeeded");
}

TEST_F(Drivers, AResumeStartsTheScriptAgainAndRepeatsNoFinishedJob) {
  write("pipe.sh", R"sh(#!/bin/bash
a=$(sbatch --parsable -J a --wrap 'echo a >> ran; echo 1 > made')
sbatch -W -J b -d afterok:$a --wrap 'echo b >> ran; test -e mended'
)sh");
  EXPECT_NE(sh("weft run pipe.sh --run-dir run").code, 0);
  out("touch mended; weft run pipe.sh --run-dir run --resume");
  EXPECT_EQ(read("ran"), "a\nb\nb\n");
}

TEST_F(Drivers, AResumeRepeatsWhatMayHaveReadSomethingThatHasChanged) {
  write("pipe.sh", R"sh(#!/bin/bash
sbatch -J apart --wrap 'echo apart >> ran'
sbatch first.sh x
while [ -n "$(squeue -h)" ]; do sleep 0.05; done
sbatch -W second.sh x
exit 1
)sh");
  write("first.sh", "#!/bin/sh\ncat data/$1.txt > $1.mid\n");
  write("second.sh", "#!/bin/sh\ncat $1.mid > result\n");
  const auto result_after = [&](const std::string& change) {
    return out("sleep 0.05; " + change +
               "; weft run pipe.sh --run-dir run --resume > /dev/null || cat result");
  };
  EXPECT_EQ(result_after("mkdir data; echo 1 > data/x.txt"), "1");
  EXPECT_EQ(result_after("echo 2 > data/x.txt"), "2");
  EXPECT_EQ(result_after("sed -i 's/cat/tr 2 3 </' first.sh"), "3");
  EXPECT_EQ(read("ran"), "apart\n");
  result_after("echo '# edited' >> pipe.sh");
  EXPECT_EQ(read("ran"), "apart\napart\n");
}

TEST_F(Drivers, AnOutputThatIsGoneIsMadeAgain) {
  write("pipe.sh", "#!/bin/bash\nsbatch --wrap 'echo job >> ran; x=out; touch $x.txt'\n");
  write("flow.yaml", "tasks: {p: {driver: pipe.sh, outputs: out.txt}}");
  EXPECT_EQ(out("weft run flow.yaml --run-dir run > /dev/null; rm out.txt; weft run flow.yaml --run-dir run "
                "--resume > /dev/null; cat ran"),
            "job\njob");
}

TEST_F(Drivers, WaitingForAnEmptyQueueDoesNotExcuseAFailure) {
  said_by(R"sh(id=$(sbatch --parsable --wrap false); while [ -n "$(squeue -h -t PD,R)" ]; do sleep 0.05; done
      sbatch -d afterany:$id --wrap "sacct -j $id")sh");
  EXPECT_EQ(status()["state"], "failed");
}

TEST_F(Drivers, TheSecondRunIsPlannedFromTheFirst) {
  write("pipe.sh",
        "#!/bin/bash\na=$(sbatch --parsable -a 1-3 --wrap 'sleep 0.1')\nsbatch -d afterok:$a --wrap true\n");
  EXPECT_THAT(sh("weft run pipe.sh").output, HasSubstr("guess"));
  const os::Captured second = sh("weft run pipe.sh");
  EXPECT_THAT(second.errors, HasSubstr("pipe: 6 tasks on"));
  EXPECT_THAT(second.output, Not(HasSubstr("guess")));
}

TEST_F(Drivers, AConvertedRunDoesWhatTheScriptDid) {
  write("pipe.sh", R"sh(#!/bin/bash
export WORD='$x "y"'
a=$(sbatch --parsable -J part -a 1-2 -o 'part %a' --wrap 'sleep 0.2; echo $SLURM_ARRAY_TASK_ID "$WORD"')
sbatch -W -J join -d afterok:$a --wrap 'sleep 0.2; cat part\ ? > joined'
sbatch -J last --wrap 'sbatch --wrap "cp joined result"'
)sh");
  const std::string result = out("weft run pipe.sh --run-dir run > /dev/null; cat result");
  EXPECT_EQ(result, "1 $x \"y\"\n2 $x \"y\"");
  EXPECT_EQ(out("rm part\\ ? joined result; weft convert run -o flow.yaml; weft run flow.yaml > /dev/null; "
                "cat result"),
            result);
  EXPECT_THAT(read("flow.yaml"), AllOf(HasSubstr("after: [part]"), HasSubstr("after: [join")));
}

TEST_F(Drivers, OnlyTheOwnerCanReachTheRun) {
  if (getuid() != 0) GTEST_SKIP() << "it needs a second user";
  EXPECT_THAT(said_by(R"sh(cp "$WEFT_PROGRAM" "$WEFT_LOCAL/sbatch"; chmod 777 "$WEFT_LOCAL" "$WEFT_CALLS"
      setpriv --reuid 65534 "$WEFT_LOCAL/sbatch" --wrap 'touch hit'; echo status $?)sh"),
              Not(HasSubstr("status 0")));
  EXPECT_EQ(status()["tasks"].size(), 2U);
  EXPECT_EQ(out("stat -c %a weft-runs/*/captured"), "600");
}

}  // namespace
}  // namespace weft::test
