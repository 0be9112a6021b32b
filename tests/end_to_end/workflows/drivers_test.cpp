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

TEST_F(Drivers, AFailedJobIsShownWithItsCommandAndABlockedOneWithItsCause) {
  write("job.sh", "#!/bin/sh\nexit $1\n");
  write("pipe.sh", R"sh(#!/bin/bash
a=$(sbatch --parsable -J bad job.sh 3 'a b'); sbatch -J wrapped --wrap 'echo $HOME; exit 4'
b=$(sbatch --parsable -J next -d afterok:$a --wrap true); sbatch -J last -D /tmp -d afterok:$b --wrap date
)sh");
  EXPECT_THAT(sh("weft run pipe.sh").output,
              AllOf(HasSubstr("  $ /bin/sh job.sh 3 'a b'\n"), HasSubstr("  $ echo $HOME; exit 4\n")));
  EXPECT_EQ(json("weft show pipe/next --json")["why"], "it needs pipe/bad, which failed");
  const Json last = json("weft show pipe/last --json");
  EXPECT_EQ(last["why"], "it needs pipe/next, which could not start");
  EXPECT_EQ(last["command"], "date");
  EXPECT_EQ(last["folder"], "/tmp");
  EXPECT_EQ(sh("weft shell pipe/bad -c run").code, 3);
}

TEST_F(Drivers, TheCommandsFindTheRunByThePathAlone) {
  EXPECT_EQ(
      said_by(
          R"sh(env -i PATH="$PATH" sbatch -Q -W -o out --wrap 'exec env -i PATH="$PATH" sbatch -Q -J inner --wrap "echo \$PATH > path"'
      env -i PATH="$PATH" srun echo step)sh"),
      "step\n");
  EXPECT_EQ(task("pipe/inner")["state"], "succeeded");
  EXPECT_EQ(out("tr : '\\n' < path | grep -c 'captured-commands\\|/.calls'"), "2");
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

/// Resumes a pipeline whose last job fails. The program `tool` reads and writes files that no job names.
class FailedPipeline : public Sandbox {
 protected:
  void start(const std::string& lines, const std::string& setting = "true") const {
    write("pipe.sh", "#!/bin/bash\n" + lines + "\nsbatch -W last.sh\n");
    write("last.sh", "#!/bin/sh\necho last >> ran; false\n");
    write("hidden", "1\n");
    // A null byte keeps weft from reading it.
    write("tool", std::string("#!/bin/sh\necho $1 >> ran; cat hidden > result.$1; exit\n") + '\0');
    repeated_after("chmod +x tool; " + setting);
  }

  /// Gives the jobs that have run, but for the last.
  std::string repeated_after(const std::string& change) const {
    return out("before=$(cat ran 2> /dev/null | wc -l); " + change +
               "\nweft run pipe.sh --run-dir run --resume > run.log 2>&1 || true\n"
               "tail -n +$((before + 1)) ran | sort | xargs");
  }
};

TEST_F(FailedPipeline, MendingTheFailedJobsScriptRepeatsNoOtherJob) {
  write("helper.sh", "false\n");
  start("sbatch -W --wrap './tool a'; sbatch -W --wrap 'echo b >> ran; sh helper.sh'");
  EXPECT_EQ(repeated_after("true"), "b last");
  EXPECT_EQ(repeated_after("echo true > helper.sh; touch helper.sh~ .last.sh.swp"), "b last");
  EXPECT_EQ(repeated_after("sed -i s/false/true/ last.sh"), "last");
  EXPECT_EQ(json("weft status run --json")["state"], "succeeded");
}

TEST_F(FailedPipeline, AResultThatWasRemovedOrEditedIsMadeAgain) {
  start("sbatch -W --wrap './tool a'");
  for (const char* change : {"rm result.a", "echo 7 > result.a"}) {
    EXPECT_EQ(repeated_after(change), "a last") << change;
    EXPECT_EQ(read("result.a"), "1\n");
  }
  EXPECT_THAT(read("run.log"), HasSubstr("cannot be reused, as 'result.a' has changed"));
}

TEST_F(FailedPipeline, AJobThatEndedBeforeARemovedFileWasMadeIsReused) {
  if (out("stat -c %W .") == "0") GTEST_SKIP() << "the file system does not keep when a file was made";
  start("sbatch -W --wrap './tool a'; [ -e result.b ] || sleep 2.2; sbatch -W --wrap './tool b'");
  EXPECT_EQ(repeated_after("echo 7 > result.b"), "b last");
}

TEST_F(FailedPipeline, AnInputThatNoJobNamesRepeatsThemAll) {
  start("sbatch -W --wrap './tool a'");
  EXPECT_EQ(repeated_after("echo 2 > hidden"), "a last");
  EXPECT_EQ(read("result.a"), "2\n");
  EXPECT_EQ(repeated_after("touch another"), "a last");
  EXPECT_EQ(repeated_after("true"), "last");
}

TEST_F(FailedPipeline, AnInputThatChangesWhileThePipelineRunsRepeatsTheJobsBeforeThat) {
  start("sbatch -W --wrap './tool a'; [ -e once ] || { touch once; sed -i s/1/2/ $(echo neddih | rev); }");
  EXPECT_EQ(repeated_after("true"), "a last");
  EXPECT_EQ(read("result.a"), "2\n");
}

TEST_F(FailedPipeline, FilesElsewhereCountIfAJobsVariableOrALinkLeadsToThem) {
  const os::PrivateFolder elsewhere(std::filesystem::temp_directory_path());
  const std::string there = "there=" + elsewhere.path().native() + "; ";
  start("sbatch -W --export=ALL,DATA=$(cat where) --wrap './tool a'",
        there +
            "mkdir $there/data $there/linked; touch $there/{data,linked}/x; echo $there/data > where; ln -s "
            "$there/linked");
  EXPECT_EQ(repeated_after(there + "touch $there/unrelated"), "last");
  EXPECT_EQ(repeated_after(there + "echo 2 > $there/data/x"), "a last");
  EXPECT_EQ(repeated_after(there + "echo 2 > $there/linked/x"), "a last");
}

TEST_F(FailedPipeline, AnEditedScriptRepeatsTheJobsThatMayRunItAndThoseAfterThem) {
  write("first.sh", "#!/bin/sh\necho first >> ran\n");
  start(
      R"sh(sbatch --wrap './tool apart'; sbatch --export=ALL,STEP=first --wrap './tool variable'; sbatch first.sh
      while [ -n "$(squeue -h)" ]; do sleep 0.05; done; sbatch -W --wrap './tool later')sh");
  EXPECT_EQ(repeated_after("echo true >> first.sh"), "first last later variable");
  EXPECT_EQ(repeated_after("echo '# edited' >> pipe.sh"), "apart first last later variable");
}

TEST_F(FailedPipeline, AnInputThatTheScriptWritesAnewCountsByItsContent) {
  start("echo ${N-1} > list; sbatch -W --export=NONE --wrap 'echo a >> ran; cp list copy'");
  EXPECT_EQ(repeated_after("sleep 2.2"), "last");
  EXPECT_EQ(repeated_after("true"), "last");
  EXPECT_EQ(repeated_after("export N=2"), "a last");
  EXPECT_EQ(read("copy"), "2\n");
}

TEST_F(FailedPipeline, ACancelKeepsTheJobsThatHaveCompleted) {
  start("sbatch -W --wrap './tool a'; [ -e once ] || { touch once; (weft cancel run &); sleep 100; }");
  EXPECT_EQ(json("weft status run --json || true")["state"], "cancelled");
  EXPECT_EQ(repeated_after("true"), "last");
}

TEST_F(FailedPipeline, NoJobIsReusedIfTheRunLeftNoRecordOfItsFiles) {
  start("sbatch -W --wrap './tool a'");
  EXPECT_EQ(repeated_after("truncate -s 30 run/captured-files"), "a last");
  EXPECT_EQ(repeated_after("rm run/captured-files"), "a last");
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

TEST_F(Drivers, JobsThatHoldEveryCoreWhileTheyWaitFailTheRun) {
  write("pipe.sh", "#!/bin/bash\nsbatch -J outer --wrap 'sbatch -W -J inner --wrap \"touch ran\"'\n");
  EXPECT_EQ(sh("timeout 100 weft run pipe.sh --cores 1").code, 1);
  EXPECT_THAT(status()["reason"].get<std::string>(),
              AllOf(HasSubstr("pipe/outer waits for pipe/inner"), HasSubstr("--cores")));
  EXPECT_FALSE(exists("ran"));
  out("weft run pipe.sh --cores 2; test -e ran");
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

TEST_F(Drivers, AConvertedJobKeepsTheFolderThatItWasSubmittedFrom) {
  said_by("mkdir sub; sbatch -D sub --wrap 'echo $SLURM_SUBMIT_DIR $PWD > seen'");
  EXPECT_EQ(read("sub/seen"), out("echo $PWD $PWD/sub") + '\n');
  out("mv sub/seen first; weft convert weft-runs/*/ -o flow.yaml; weft run flow.yaml");
  EXPECT_EQ(read("sub/seen"), read("first"));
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
