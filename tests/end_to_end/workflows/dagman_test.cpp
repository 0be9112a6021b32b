#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

/// The DAG's nodes add their names to `ran`, and exit with $code.
class Dagman : public Sandbox {
 protected:
  void SetUp() override {
    write("job.sh",
          "#!/bin/bash\necho $WEFT_TASK${note-} >> $WEFT_FOLDER/ran; sleep ${nap-0}; exit ${code-0}\n");
    write("say", "#!/bin/bash\necho \"${*:2}\" >> ran; exit $1\n");
    out("chmod +x say");
  }

  /// Returns the exit status, followed by what ran.
  std::string run(const std::string& dag, int cores = 1) const {
    write("x.dag", dag);
    return out("rm -f ran; code=0; weft run --history off --cores " + std::to_string(cores) +
               " x.dag >&2 || code=$?; echo $code $(cat ran)");
  }
};

TEST_F(Dagman, ReadyNodesRunByPriority) {
  EXPECT_EQ(run(R"(
# Keywords may have any case, and lists may have commas.
Job c job.sh
JOB a job.sh
job b job.sh
JOB z job.sh
PARENT a,b \
  CHILD c
PRIORITY b 5
PRIORITY z -1
VARS ALL_NODES note="!"
VARS c note="old" note = "=\"$(JOB)\\"
)"),
            R"(0 b! a! c="c\ z!)");
}

TEST_F(Dagman, AScriptsRedirectionsApplyOnlyToItself) {
  write("own.sh", "#!/bin/bash\n#SBATCH -D wd -i in -o out-%x -J j\ncat\n");
  write("pre", "#!/bin/bash\necho noise; echo result > wd/in\n");
  write("post", "#!/bin/bash\necho noise; cat wd/out-j >> ran\n");
  out("chmod +x pre post; mkdir wd");
  EXPECT_EQ(run("JOB a own.sh\nSCRIPT PRE a pre\nSCRIPT POST a post"), "0 result");
  EXPECT_EQ(out("rm wd/out-j; echo 'JOB a own.sh' > x.dag; weft run x.dag >&2; cat wd/out-j"), "result");
}

TEST_F(Dagman, WhatCouldKeepANodeFromDoingItsWorkIsNamed) {
  write("a.sub",
        "executable = nosuch\nRequestCpus = 2\nouput = x\nflavour = 1\nargs = $(flavour)\nqueue 1 # once\n");
  write("x.dag", "JOB a a.sub\nSCRIPT PRE a absent\nCATEGORY a big\nMAXJOBS bgi 1\n");
  EXPECT_THAT(sh("weft check x.dag").errors,
              AllOf(HasSubstr("as macros: ouput\n"), HasSubstr("needs 'nosuch'"), HasSubstr("needs 'absent'"),
                    HasSubstr("MAXJOBS names 'bgi'")));
  EXPECT_EQ(json("weft check --tasks x.dag")["task_list"][0]["cores"], 2);
  write("x.dag", "JBO a a.sub\n");
  EXPECT_THAT(sh("weft check x.dag").errors, HasSubstr("x.dag:1: JBO is not supported"));
}

TEST_F(Dagman, TheLastOfANodesScriptsDecidesItsResult) {
  const std::string failing = "JOB a job.sh\nVARS a code=\"3\"\n";
  EXPECT_EQ(run(failing + "SCRIPT PRE a say 0 pre $JOB\nSCRIPT POST a say 0 post $RETURN x$RETURN"),
            "0 pre a a post 3 x$RETURN");
  EXPECT_EQ(run(failing + "SCRIPT PRE a say 1 $RETRY\nSCRIPT POST a say 0 post\nRETRY a 1"), "1 0 1");
  EXPECT_EQ(run(failing + "SCRIPT PRE a say 7 pre\nSCRIPT POST a say 1 post\nPRE_SKIP a 7"), "0 pre");
  EXPECT_EQ(run(failing + "RETRY a 5 UNLESS-EXIT 3"), "1 a");
  EXPECT_EQ(run("JOB a absent NOOP\nJOB b absent DONE\nSCRIPT PRE ALL_NODES say 0 $NODE"), "0 a");
}

TEST_F(Dagman, AnAbortStopsAllButTheFinalNodeWhoseResultIsTheRuns) {
  const std::string dag = R"(
JOB long job.sh
JOB bad job.sh
JOB never job.sh
PARENT long CHILD never
VARS long nap="300"
VARS bad code="4" nap="0.3"
RETRY bad 3
)";
  const std::string last = "FINAL end job.sh\nVARS end note=\":$(DAG_STATUS):$(FAILED_COUNT)\"\n";
  EXPECT_THAT(run(dag + "ABORT-DAG-ON bad 4", 2), ::testing::AnyOf("1 long bad", "1 bad long"));
  EXPECT_EQ(status()["reason"], "bad ended it with exit status 4");
  EXPECT_THAT(run(dag + "ABORT-DAG-ON bad 4 RETURN 0", 2), ::testing::StartsWith("0"));
  EXPECT_THAT(run(dag + last + "ABORT-DAG-ON bad 4", 2), ::testing::MatchesRegex("0 [a-z]+ [a-z]+ end:3:1"));
  EXPECT_EQ(run("JOB a job.sh\nJOB b job.sh\nPARENT a CHILD b\nVARS a code=\"1\"\n" + last), "0 a end:2:1");
  EXPECT_EQ(run("JOB a job.sh\n" + last + "VARS end code=\"1\""), "1 a end:0:0");
}

TEST_F(Dagman, ACategoryRunsNoMoreAtOnceThanItsLimit) {
  write("alone.sh", "#!/bin/sh -e\nmkdir busy; sleep 0.1; rmdir busy; echo x >> ran\n");
  EXPECT_EQ(run("MAXJOBS c 1\nJOB a alone.sh\nJOB b alone.sh\nJOB c alone.sh\nCATEGORY ALL_NODES c", 3),
            "0 x x x");
}

TEST_F(Dagman, OtherFilesAreSplicedIncludedOrRunAsOneNode) {
  write("in/two.dag", "JOB p ../job.sh\nINCLUDE more.dag\nPARENT p CHILD q");
  write("in/more.dag", "JOB q ../job.sh");
  write("write.sh", "#!/bin/sh\necho JOB late job.sh > late.dag\n");
  EXPECT_EQ(run("JOB a write.sh\nSPLICE s two.dag DIR in\nSUBDAG EXTERNAL sub late.dag\nPARENT a CHILD "
                "s\nPARENT s CHILD sub"),
            "0 s+p s+q sub/late");
}

TEST_F(Dagman, ASubmitFileGivesACommandWhoseWordsStayWords) {
  write("show", "#!/bin/bash\nprintf '[%s]' \"$@\" \"$V\"\n");
  write("new.sub", R"sub(
Executable = show
arguments = "$(first) 'two  ''words''' ""q"" ;`x` $(Process) $(none:else)"
environment = "V='a b'"
initialdir = out
output = $(JOB).$(Process)
request_memory = 10 MB
queue 2
)sub");
  write("old.sub", "executable=show\narguments = a \\\"b $(RETRY)\noutput=old\nqueue");
  out("chmod +x show; mkdir out");
  EXPECT_EQ(run("JOB n new.sub\nVARS n FIRST=\"$HOME\"\nJOB o old.sub"), "0");
  EXPECT_EQ(read("out/n.1") + read("old"), R"([$HOME][two  'words']["q"][;`x`][1][else][a b][a]["b][0][])");
}

TEST_F(Dagman, WhatIsNotSupportedIsRefusedByName) {
  write("docker.sub", "universe = docker\nexecutable = x\nqueue");
  write("items.sub", "executable = x\nqueue f from ls |");
  write("loop.sub", "a = $(b)\nb = $(a)\nexecutable = $(a)\nqueue");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"JOB a job.sh\nPROVISIONER p x", "x.dag:2: PROVISIONER is not supported"},
      {"JOB a job.sh\nPARNET a CHILD b", "did you mean 'PARENT'?"},
      {"JOB a job.sh\nPARENT a CHILD b", "x.dag:2: unknown node 'b'"},
      {"JOB a job.sh\nPARENT a CHILD a", "cycle"},
      {"JOB a job.sh\nJOB a job.sh", "repeated"},
      {"JOB a job.sh\nRETRY a", "RETRY node count"},
      {"SPLICE s x.dag", "nested more than 32 deep"},
      {"JOB a absent.sub", "'absent.sub' does not exist"},
      {"JOB a docker.sub", "'docker' is not supported"},
      {"JOB a items.sub", "items.sub:2: queue from a command"},
      {"JOB a loop.sub", "refers to itself"}};
  for (const auto& [dag, words] : cases) {
    write("x.dag", dag);
    const os::Captured result = sh("weft run x.dag");
    EXPECT_EQ(result.code, 2) << dag;
    EXPECT_THAT(result.errors, HasSubstr(words));
  }
}

}  // namespace
}  // namespace weft::test
