#include <fmt/core.h>

#include "tests/end_to_end/workflows/dag_sandbox.hpp"

namespace weft::test {
namespace {

using DagMacros = DagSandbox;
using DagFiles = DagSandbox;
using DagConversion = DagSandbox;

TEST_F(DagMacros, ASubmitFileOverridesVarsUnlessTheyAreAppended) {
  write("a.sub",
        "a = file\nb = file\nc = file\nexecutable = say\narguments = 0 $(a) $(b) $(c) $(d)\nqueue\n");
  EXPECT_EQ(run("JOB n a.sub\nVARS n a=\"dag\" d=\"dag\"\nVARS n PREPEND b=\"dag\"\nVARS n APPEND c=\"dag\""),
            "0 file file dag dag");
}

TEST_F(DagMacros, VarsFillABatchScriptAndItsDirectives) {
  write("a.sh", "#!/bin/bash\n#SBATCH -o $(word).out\necho '$(word)' $word $(echo shell)\n");
  EXPECT_EQ(run("JOB a a.sh\nJOB b a.sh\nVARS a word=\"one\"\nVARS b word=\"two\""), "0");
  EXPECT_EQ(out("cat one.out two.out"), "one one shell\ntwo two shell");
}

TEST_F(DagMacros, APostScriptGetsThoseOfItsNode) {
  EXPECT_EQ(run(node("a", "3 job") +
                "RETRY a 2\nSCRIPT POST a say 0 $NODE $JOB $RETRY $MAX_RETRIES $RETURN $PRE_SCRIPT_RETURN "
                "$SUCCESS $JOB_COUNT $EXIT_CODES $EXIT_CODE_COUNTS $JOB_ABORT_COUNT"),
            "0 job a a 0 2 3 -1 False 1 3 3:1 0");
}

TEST_F(DagMacros, AScriptGetsThoseOfItsDag) {
  EXPECT_EQ(run(node("good", "0") + node("bad", "1") + node("futile", "0") +
                "PARENT bad CHILD futile\nFINAL f say.sub NOOP\nSCRIPT PRE f say 0 $DAG_STATUS $FAILED_COUNT "
                "$NODE_COUNT $DONE_COUNT $FUTILE_COUNT $DAGID"),
            "0 2 1 4 1 1 0");
}

TEST_F(DagMacros, ReturnIsNegativeOnlyAfterASignal) {
  write("die", "#!/bin/sh\nkill -9 $$\n");
  write("exit", "#!/bin/sh\nexit 137\n");
  write("a.sub", "executable = $(how)\nqueue $(n)\n");
  for (const std::string count : {"1", "2"}) {
    const std::string dag = "JOB a a.sub\nSCRIPT POST a say 0 $RETURN\nVARS a n=\"" + count + "\" how=";
    EXPECT_EQ(run(dag + "\"die\""), "0 -9") << count;
    EXPECT_EQ(run(dag + "\"exit\""), "0 137") << count;
  }
  EXPECT_EQ(run("JOB a die\nSCRIPT POST a say 0 $RETURN"), "0 -9");
}

TEST_F(DagMacros, AVariableNamedPathIsOnlyAMacro) {
  write("a.sub", "executable = say\n+tag = t\narguments = 0 $(PATH) $(My.tag) $(SUBMIT_FILE)\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub\nVARS a PATH=\"data/x\""), "0 data/x t a.sub");
}

TEST_F(DagMacros, AScriptWithoutPermissionFindsItsNeighbours) {
  write("bin/job", "#!/bin/sh -e\n. \"$(dirname \"$0\")/settings\"; echo $word >> ran\n");
  write("bin/settings", "word=found\n");
  write("a.sub", "executable = bin/job\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub\nSCRIPT PRE a bin/job"), "0 found found");
}

TEST_F(DagMacros, TheInputFileIsTransferred) {
  write("in.txt", "text\n");
  write("a.sub",
        "executable = /bin/cat\narguments = in.txt\ninput = in.txt\noutput = ran\n"
        "should_transfer_files = YES\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub"), "0 text");
}

TEST_F(DagMacros, EachTryOfEachRunHasANewCluster) {
  const std::string dag = node("a", "1 $(Cluster)") + node("b", "1 $(Cluster)", "2") + "RETRY ALL_NODES 1";
  for (const char* flags : {"", "", "--resume"}) {
    run(dag, flags);
    out("cat ran >> all");
  }
  EXPECT_EQ(out("sort -u all | wc -l"), "12");
  EXPECT_EQ(out("awk '$1 < 1 || $1 >= 2^31' all"), "");
}

TEST_F(DagMacros, ScriptsGetTheClusterOfTheirJobs) {
  for (const std::string last : {"0", "1"}) {
    const std::string dag = node("a", "0 $(Cluster)", last == "0" ? "1" : "2") +
                            "SCRIPT PRE a say 0 $CLUSTERID\nSCRIPT POST a say 0 $JOBID";
    run(dag);
    EXPECT_EQ(out("uniq ran | xargs"), out("c=$(head -1 ran); echo $c $c." + last));
    EXPECT_EQ(run(dag, "--resume"), "0");
  }
}

TEST_F(DagMacros, AResumeFinishesANodesJobsUnderTheirCluster) {
  const std::string dag = node("a", "$(Process) $(Cluster)", "2") + "SCRIPT POST a say $RETURN $CLUSTERID";
  run(dag);
  const std::string cluster = out("uniq ran");
  write("mended", "");
  EXPECT_EQ(run(dag, "--resume"), "0 " + cluster + " " + cluster);
}

TEST_F(DagMacros, AResumeCountsRetriesAfresh) {
  const std::string dag = node("a", "1 $(RETRY)") + "RETRY a 1";
  EXPECT_EQ(run(dag), "1 0 1");
  EXPECT_EQ(run(dag, "--resume"), "1 0 1");
}

TEST_F(DagMacros, ASubmitFileMayAskForRetriesOfItsOwn) {
  write("a.sub", "executable = say\narguments = 1 try\nmax_retries = 1\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub"), "1 try try");
}

TEST_F(DagMacros, EnvSetReachesJobsAndScripts) {
  write("show", "#!/bin/sh\necho \"$1:$A:$B\" >> ran\n");
  write("a.sub", "executable = show\narguments = job\nqueue\n");
  EXPECT_EQ(run("ENV SET A=1;B=two words\nJOB a a.sub\nSCRIPT PRE a show pre"),
            "0 pre:1:two words job:1:two words");
}

TEST_F(DagMacros, ADeferredScriptRunsAgain) {
  write("wait", "#!/bin/sh\necho pre >> ran; [ $(wc -l < ran) = 3 ] || exit 4\n");
  EXPECT_EQ(run(node("a", "0 job") + "SCRIPT DEFER 4 0 PRE a wait"), "0 pre pre pre job");
}

TEST_F(DagFiles, AJobThatTransfersSeesOnlyItsInputs) {
  write("data/in", "1\n");
  write("list", "#!/bin/sh\nls | xargs\n");
  write("a.sub", "executable = list\ntransfer_input_files = data/in\noutput = out\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub"), "0");
  EXPECT_EQ(read("out"), "in list\n");
}

TEST_F(DagFiles, OutputsOfOneNameAreRemappedApart) {
  write("make", "#!/bin/sh\necho $1 > result; touch scratch\n");
  write("a.sub",
        "executable = make\narguments = $(Process)\ntransfer_output_files = result\n"
        "transfer_output_remaps = \"result = out/$(Process)\"\nqueue 2\n");
  EXPECT_EQ(run("JOB a a.sub", "--cores 2"), "0");
  EXPECT_EQ(out("cat out/0 out/1"), "0\n1");
  EXPECT_FALSE(exists("result") || exists("scratch"));
}

TEST_F(DagFiles, NewFilesReturnToTheInitialFolder) {
  write("wd/in", "1\n");
  write("copy", "#!/bin/sh\ncp in new; mkdir folder\n");
  write("a.sub", "executable = copy\ninitialdir = wd\ntransfer_input_files = in\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub"), "0");
  EXPECT_EQ(out("ls wd"), "in\nnew");
}

TEST_F(DagFiles, AMissingOutputFailsTheJob) {
  write("a.sub", "executable = say\narguments = 0\ntransfer_output_files = result\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub"), "1");
  EXPECT_THAT(out("weft logs a 2>&1"), HasSubstr("the job did not write 'result'"));
}

TEST_F(DagFiles, ADescriptionMayBeInlineOrNamed) {
  EXPECT_EQ(run(R"(JOB a {
  executable = say
  arguments = 0 inline
}
JOB b shared
VARS b word="named"
SUBMIT-DESCRIPTION shared {
  executable = say
  arguments = 0 $(word)$(Process)
  queue 2
}
PARENT a CHILD b)"),
            "0 inline named0 named1");
}

TEST_F(DagFiles, TheLatestRescueFileSaysWhatIsDone) {
  write("x.dag.rescue001", "DONE b\n");
  write("x.dag.rescue002", "# Rescue DAG file\nDONE a\nRETRY b 1\n");
  EXPECT_EQ(run(node("a", "0 a") + node("b", "1 b") + "RETRY b 5\nPARENT a CHILD b"), "1 b b");
}

TEST_F(DagFiles, ProgramsNeedNoExecutePermission) {
  out("chmod 644 say");
  EXPECT_EQ(run(node("a", "0 job") + "SCRIPT PRE a say 0 pre\nSCRIPT POST a say 0 post"), "0 pre job post");
  EXPECT_EQ(out("stat -c %a say"), "644");
}

TEST_F(DagFiles, LinesMayEndInCarriageReturns) {
  for (const std::string end : {"\r", "\r\n"}) {
    write("a.sub", fmt::format("executable = say{0}arguments = 0 $(JOB){0}queue{0}", end));
    EXPECT_EQ(run(fmt::format("JOB b a.sub{0}JOB a a.sub{0}PARENT a CHILD b{0}", end)), "0 a b");
  }
}

TEST_F(DagConversion, TheYamlGivesTheSameResult) {
  write("sub/b.sh", "#!/bin/bash\n#SBATCH -c1 --export=ALL,E=e\n../say 0 $word $E ${PWD##*/}\n");
  const std::string dag = node("a", "0 $(JOB) $(RETRY) $(DOLLAR)HOME") + node("z", "1 z$(RETRY)") +
                          "JOB b b.sh DIR sub\nVARS b word=\"w $x\"\nSCRIPT PRE a say 0 pre\nRETRY z 1\n"
                          "PARENT a CHILD b\nPARENT b CHILD z\n";
  EXPECT_EQ(run(dag), "1 pre a 0 $HOME w $x e sub z0 z1");
  EXPECT_EQ(out("mv ran first; weft convert x.dag > flow.yaml; ! weft run flow.yaml >&2; diff ran first"),
            "");
  EXPECT_THAT(read("flow.yaml"), Not(HasSubstr("no commands")));
}

TEST_F(DagConversion, WhatYamlCannotExpressIsRefused) {
  write("x.dag", node("a", "0") + "ABORT-DAG-ON a 3\n");
  const os::Captured result = sh("weft convert x.dag");
  EXPECT_THAT(result.errors, HasSubstr("x.dag:1: node 'a' has ABORT-DAG-ON"));
  EXPECT_EQ(result.output, "");
}

}  // namespace
}  // namespace weft::test
