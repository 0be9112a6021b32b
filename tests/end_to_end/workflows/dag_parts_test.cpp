#include "tests/end_to_end/workflows/dag_sandbox.hpp"

namespace weft::test {
namespace {

class DagQueue : public DagSandbox {
 protected:
  std::string run_queue(const std::string& words, const std::string& queue,
                        const std::string& more = "") const {
    write("a.sub", "executable = say\narguments = " + words + "\nqueue " + queue + "\n");
    run("JOB a a.sub\n" + more);
    return out("sort ran | xargs");
  }
};

using SubDag = DagSandbox;

TEST_F(DagQueue, ItemsMayBeListed) {
  EXPECT_EQ(run_queue("0 $(Process)$(x)$(Step)", "2 x in (a, b)"), "0a0 1a1 2b0 3b1");
  EXPECT_EQ(run_queue("0 $(Process)$(Item)", "in (\n a, b\n c\n)"), "0a 1b 2c");
}

TEST_F(DagQueue, TheLastVariableTakesTheRestOfARow) {
  EXPECT_EQ(run_queue("0 $(x)=$(y).", "x, y from (\n a 1 2\n b, 3\n)"), "a=1 2. b=3.");
}

TEST_F(DagQueue, ASlicePicksItems) {
  EXPECT_EQ(run_queue("0 $(ItemIndex)$(Item)", "in [1:-1:2] (a b c d e f)"), "1b 3d");
}

TEST_F(DagQueue, MatchingLooksInTheNodesFolder) {
  write("d/a.sub", "executable = ../say\narguments = 0 $(f)\nqueue f matching files *.in\n");
  out("touch top.in d/1.in d/2.in; mkdir d/3.in");
  EXPECT_EQ(run("JOB a a.sub DIR d"), "0 1.in 2.in");
}

TEST_F(DagQueue, AParentMayWriteTheList) {
  write("list.sh", "#!/bin/sh\nprintf 'p\\nq\\n' > items\n");
  EXPECT_EQ(run_queue("0 $(x)", "x from items", "JOB first list.sh\nPARENT first CHILD a"), "p q");
}

TEST_F(DagQueue, APreScriptMayWriteTheList) {
  write("list.sh", "#!/bin/sh\nprintf 'p\\nq\\n' > items\n");
  EXPECT_EQ(run_queue("0 $(x)", "x from items", "SCRIPT PRE a list.sh"), "p q");
}

TEST_F(DagQueue, JobsRunSideBySide) {
  write("a.sub", "executable = meet\narguments = $(Process)\nqueue 2\n");
  EXPECT_EQ(run("JOB a a.sub", "--agents 2 --cores 1"), "0");
  out("rm here.*");
  EXPECT_EQ(run("JOB a a.sub\nSCRIPT PRE a say 0 pre\nSCRIPT POST a say $RETURN post", "--cores 2"),
            "0 pre post");
}

TEST_F(DagQueue, APostScriptSeesEveryJobsStatus) {
  EXPECT_EQ(run(node("a", "$(Process)", "3") + node("b", "0 child") +
                "PARENT a CHILD b\nSCRIPT POST a say 0 $RETURN $JOB_COUNT $EXIT_CODES $EXIT_CODE_COUNTS"),
            "0 1 3 0,1,2 0:1,1:1,2:1 child");
}

TEST_F(DagQueue, ARetryRepeatsAllJobs) {
  EXPECT_EQ(run_queue("$(Process) $(Process).$(RETRY)", "2", "RETRY a 1"), "0.0 0.1 1.0 1.1");
}

TEST_F(DagQueue, AResumeRepeatsJobsThatAFailedRetryHasRunAgain) {
  const std::string dag = node("a", "$(Process) j", "2") + "RETRY a 1";
  EXPECT_EQ(run(dag), "1 j j j j");
  write("mended", "");
  EXPECT_EQ(run(dag, "--resume"), "0 j j");
  EXPECT_EQ(run(dag, "--resume"), "0");
}

TEST_F(DagQueue, ARetryInAResumeRepeatsAllJobs) {
  const std::string dag = node("a", "$(Process) j", "2") + "RETRY a 1";
  EXPECT_EQ(run(dag), "1 j j j j");
  EXPECT_EQ(run(dag, "--resume"), "1 j j j j");
}

TEST_F(DagQueue, AResumeRepeatsTheJobsAfterAParentThatChanged) {
  const std::string rest = node("a", "0 j", "2") + "RETRY a 1\nPARENT p CHILD a";
  EXPECT_EQ(run(node("p", "0 old") + rest), "0 old j j");
  EXPECT_EQ(run(node("p", "0 new") + rest, "--resume"), "0 new j j");
}

TEST_F(DagQueue, JobsThatAResumeRepeatsGetANewCluster) {
  const std::string dag = node("a", "1 $(Cluster)", "2") + "RETRY a 1";
  run(dag);
  out("mv ran before; touch mended");
  run(dag, "--resume");
  EXPECT_EQ(out("sort -u before ran | wc -l"), "3");
}

TEST_F(DagQueue, JobsRunSideBySideInAFinalNodeOrWithPreSkip) {
  write("a.sub", "executable = meet\narguments = $(Item)\nqueue from items\n");
  write("items", "p\nq\n");
  EXPECT_EQ(run("FINAL f a.sub\n" + node("bad", "1 bad"), "--cores 2"), "0 bad");
  out("rm here.*");
  EXPECT_EQ(run("JOB a a.sub\nSCRIPT PRE a say 0 pre\nPRE_SKIP a 7", "--cores 2"), "0 pre");
  EXPECT_TRUE(exists("here.q"));
}

TEST_F(DagQueue, PreSkipEndsTheNodeWell) {
  const std::string dag =
      node("a", "1 job", "2") + node("b", "0 child") +
      "PARENT a CHILD b\nRETRY a 1\nPRE_SKIP a 7\nSCRIPT POST a say 1 post\nSCRIPT PRE a say ";
  EXPECT_EQ(run(dag + "7 pre"), "0 pre child");
  EXPECT_EQ(run(dag + "7 pre", "--resume"), "0");
  EXPECT_EQ(run(dag + "6 pre"), "1 pre pre");
}

TEST_F(DagQueue, TheJobsOfAFinalNodeDecideTheRunEvenAfterAnAbort) {
  const std::string dag = node("a", "3 a") + node("b", "0 never") +
                          "PARENT a CHILD b\nABORT-DAG-ON a 3\nFINAL f say.sub\nVARS f jobs=\"2\" say=";
  EXPECT_EQ(run(dag + "\"0 f$(DAG_STATUS)\""), "0 a f3 f3");
  EXPECT_EQ(run(dag + "\"$(Process) f\""), "1 a f f");
}

TEST_F(DagQueue, ARetryRepeatsTheScripts) {
  EXPECT_EQ(
      run(node("a", "0 j$(RETRY)", "2") + node("b", "0 child") +
          "PARENT a CHILD b\nRETRY a 1\nSCRIPT PRE a say 0 pre $RETRY\nSCRIPT POST a say 1 post $RETRY"),
      "1 pre 0 j0 j0 post 0 pre 1 j1 j1 post 1");
}

TEST_F(DagQueue, ARetryThatSucceedsEndsTheNode) {
  write("second", "#!/bin/sh\n[ $1 = 1 ]\n");
  EXPECT_EQ(run(node("a", "0 j$(RETRY)", "2") + node("b", "0 child") +
                "PARENT a CHILD b\nRETRY a 3\nSCRIPT PRE a second $RETRY"),
            "0 j1 j1 child");
}

TEST_F(DagQueue, UnlessExitStopsTheRetries) {
  const std::string dag = node("a", "3 j", "2") + "RETRY a 2 UNLESS-EXIT 3\n";
  EXPECT_EQ(run(dag), "1 j j");
  EXPECT_EQ(run(dag + "SCRIPT PRE a say 0 pre"), "1 pre j j");
  EXPECT_EQ(run(dag + "SCRIPT POST a say $RETURN post"), "1 j j post");
}

TEST_F(DagQueue, AResumeRunsOnlyTheJobsThatFailed) {
  const std::string dag =
      node("a", "$(Process) j$(Process)", "2") + node("b", "0 child") + "PARENT a CHILD b";
  EXPECT_EQ(run(dag), "1 j0 j1");
  write("mended", "");
  EXPECT_EQ(run(dag, "--resume"), "0 j1 child");
}

TEST_F(DagQueue, ANodeCannotHaveTheNameOfAnothersPart) {
  write("x.dag", node("a", "0", "2") + node("a+pre", "0") + "SCRIPT PRE a say 0");
  EXPECT_THAT(sh("weft check x.dag").errors, HasSubstr("weft calls a part of it 'a+pre'"));
}

TEST_F(SubDag, ItsNodesRunSideBySide) {
  write("a.sub", "executable = meet\narguments = $(JOB)\nqueue\n");
  write("in.dag", "JOB a a.sub\nJOB b a.sub\n");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag", "--agents 2 --cores 1"), "0");
  out("rm here.*");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nSCRIPT POST s say $RETURN post", "--cores 2"), "0 post");
}

TEST_F(SubDag, APreScriptMayWriteIt) {
  write("later.dag", node("a", "0 inner"));
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nSCRIPT PRE s /bin/cp later.dag in.dag"), "0 inner");
}

TEST_F(SubDag, NestedFoldersAddUp) {
  write("one/in.dag", "SUBDAG EXTERNAL t in.dag DIR two\n");
  write("one/two/in.dag",
        "JOB a a.sub DIR three\nJOB b {\nexecutable = /bin/pwd\noutput = b$(Process)\nqueue 2\n}\n");
  write("one/two/three/a.sub", "executable = /bin/pwd\noutput = $(Item)\nqueue from items\n");
  write("one/two/three/items", "a\n");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag DIR one"), "0");
  EXPECT_EQ(out("cat one/two/three/a one/two/b1 | sed \"s#$(pwd -P)/##\""), "one/two/three\none/two");
}

TEST_F(SubDag, ARetryRepeatsOnlyWhatFailed) {
  write("in.dag", node("a", "0 a") + node("b", "1 b") + "PARENT a CHILD b");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nRETRY s 1"), "1 a b b");
}

TEST_F(SubDag, ItsRetryCountsItsNodesRetriesAnew) {
  const std::string dag = "SUBDAG EXTERNAL s in.dag\nRETRY s 1";
  const std::string more = "RETRY a 1\nSCRIPT POST a say 1 $RETRY $MAX_RETRIES";
  write("in.dag", node("a", "0 j$(RETRY)") + more);
  EXPECT_EQ(run(dag), "1 j0 0 1 j1 1 1 j0 0 1 j1 1 1");
  write("in.dag", node("a", "0", "2") + more);
  EXPECT_EQ(run(dag), "1 0 1 1 1 0 1 1 1");
}

TEST_F(SubDag, APostScriptMayForgiveIt) {
  write("in.dag", node("a", "5 a"));
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nSCRIPT POST s say 0 $RETURN\n" + node("b", "0 child") +
                "PARENT s CHILD b"),
            "0 a 1 child");
}

TEST_F(SubDag, ItsFinalNodeDecidesItsResult) {
  const std::string outer = "SUBDAG EXTERNAL s in.dag\n" + node("b", "0 child") + "PARENT s CHILD b";
  write("in.dag", node("a", "1 a") + "FINAL f say.sub\nVARS f say=\"0 final $(DAG_STATUS) $(FAILED_COUNT)\"");
  EXPECT_EQ(run(outer), "0 a final 2 1 child");
  write("in.dag", node("a", "0 a") + "FINAL f say.sub\nVARS f say=\"1 final\"");
  EXPECT_EQ(run(outer), "1 a final");
}

TEST_F(SubDag, AnAbortEndsOnlyItself) {
  write("in.dag", node("a", "3 a") + node("b", "0 never") + "PARENT a CHILD b\nABORT-DAG-ON a 3 RETURN 0");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\n" + node("c", "0 child") + "PARENT s CHILD c"), "0 a child");
}

TEST_F(SubDag, ItsNodesRunSideBySideWhateverItsStatusesMean) {
  write("a.sub", "executable = meet\narguments = $(JOB)\nqueue\n");
  write("in.dag", "JOB a a.sub\nJOB b a.sub\nABORT-DAG-ON a 9\n");
  for (const std::string more :
       {"", "ABORT-DAG-ON s 1", "RETRY s 1 UNLESS-EXIT 1", "SCRIPT PRE s say 0\nPRE_SKIP s 1"}) {
    EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\n" + more, "--cores 2"), "0") << more;
    out("rm here.a here.b");
  }
}

TEST_F(SubDag, AnAbortStopsItsRunningNodesForGood) {
  write("long", "#!/bin/sh\ntouch begun; sleep 300\n");
  write("bad", "#!/bin/bash" + std::string(kShellFunctions) + "await 'ls | grep -q b.gun'; exit 3\n");
  write("long.sub", "executable = long\nqueue 2\n");
  write("in.dag", "JOB bad bad\nJOB long long.sub\nABORT-DAG-ON bad 3 RETURN 0\n");
  const std::string dag = "SUBDAG EXTERNAL s in.dag\n" + node("c", "0 child") + "PARENT s CHILD c";
  EXPECT_EQ(run(dag, "--cores 3"), "0 child");
  EXPECT_EQ(run(dag, "--resume"), "0");
}

TEST_F(SubDag, AResumeRunsWhatAnAbortLeftOnceItsCauseIsGone) {
  const std::string rest = node("b", "0 b") + "PARENT a CHILD b\nABORT-DAG-ON a 3 RETURN 0";
  write("in.dag", node("a", "3 a") + rest);
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag"), "0 a");
  write("in.dag", node("a", "0 a") + rest);
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag", "--resume"), "0 a b");
}

TEST_F(SubDag, AnAbortGivesItsStatus) {
  write("in.dag", node("a", "3 a") + "ABORT-DAG-ON a 3 RETURN 2");
  const std::string dag = "SUBDAG EXTERNAL s in.dag\n";
  EXPECT_EQ(run(dag + "SCRIPT POST s say 0 $RETURN"), "0 a 2");
  EXPECT_EQ(run(dag + "RETRY s 1"), "1 a a");
  EXPECT_EQ(run(dag + "RETRY s 1 UNLESS-EXIT 2"), "1 a");
  EXPECT_EQ(run(dag + "RETRY s 1\nABORT-DAG-ON s 2 RETURN 0\n" + node("b", "0 never") + "PARENT s CHILD b"),
            "0 a");
}

TEST_F(SubDag, ItsFinalNodeRunsAfterAnAbort) {
  write("in.dag",
        node("a", "3 a") + "ABORT-DAG-ON a 3\nFINAL f say.sub\nVARS f jobs=\"2\" say=\"0 f$(DAG_STATUS)\"");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\n" + node("b", "0 child") + "PARENT s CHILD b"), "0 a f3 f3 child");
}

TEST_F(SubDag, ANodeWhoseTriesFailFailsIt) {
  write("in.dag", node("a", "1 a", "2") + "SCRIPT PRE a say 0 pre");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\n" + node("b", "0 never") + "PARENT s CHILD b"), "1 pre a a");
}

TEST_F(SubDag, ARetryWithScriptsRepeatsOnlyUnfinishedNodes) {
  write("third", "#!/bin/sh\necho b >> ran; [ $(grep -c b ran) = 3 ]\n");
  write("deep.dag", node("d", "0 d") + "JOB b third\nPARENT d CHILD b");
  write("in.dag", node("a", "0 a", "2") + "SCRIPT POST a say 0\nSUBDAG EXTERNAL t deep.dag\n" +
                      node("c", "0 c") + "PARENT a CHILD t\nPARENT t CHILD c");
  const std::string dag = "SUBDAG EXTERNAL s in.dag\nRETRY s 3\nSCRIPT POST s say $RETURN $RETURN";
  EXPECT_EQ(run(dag), "0 a a d b 1 b 1 b c 0");
  EXPECT_EQ(run(dag, "--resume"), "0");
}

TEST_F(SubDag, ItsNodesScriptsSeeTheirOwnJobsInEveryTry) {
  write("in.dag", node("a", "5", "2") + "SCRIPT POST a say $RETURN $RETURN $JOB_COUNT");
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nRETRY s 1\nSCRIPT PRE s say 0"), "1 5 2 5 2");
}

TEST_F(SubDag, EachTryOfItsNodesHasItsOwnCluster) {
  write("in.dag", node("a", "1 $(Cluster)", "2") + "RETRY a 1\nSCRIPT POST a say 1 $CLUSTERID");
  run("SUBDAG EXTERNAL s in.dag");
  EXPECT_EQ(out("sort ran | uniq -c | awk '{print $1}' | xargs"), "3 3");
}

TEST_F(SubDag, AResumeRepeatsItAfterAParentThatChanged) {
  write("in.dag", node("a", "0 a"));
  const std::string rest = "SUBDAG EXTERNAL s in.dag\nSCRIPT POST s say 0 post\nPARENT p CHILD s";
  EXPECT_EQ(run(node("p", "0 old") + rest), "0 old a post");
  EXPECT_EQ(run(node("p", "0 new") + rest, "--resume"), "0 new a post");
}

TEST_F(SubDag, ARetryAfterItsSuccessRepeatsAllNodes) {
  write("in.dag", node("a", "0 a"));
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag\nRETRY s 1\nSCRIPT POST s say 1 post"), "1 a post a post");
}

TEST_F(SubDag, AResumeSkipsItsNodesThatSucceeded) {
  write("in.dag", node("a", "0 a") + node("b", "1 b") + "PARENT a CHILD b");
  const std::string dag = "SUBDAG EXTERNAL s in.dag\nSCRIPT POST s say $RETURN post\n";
  EXPECT_EQ(run(dag), "1 a b post");
  write("mended", "");
  EXPECT_EQ(run(dag, "--resume"), "0 b post");
  EXPECT_EQ(run(dag, "--resume"), "0");
}

TEST_F(SubDag, AResumeTrustsOnlyANodesLastTry) {
  write("in.dag", "JOB a second\n");
  write("second", "#!/bin/sh\necho a >> ran; [ $(($(wc -l < ran) % 2)) = 0 ]\n");
  write("post", "#!/bin/sh\nexit 1\n");
  const std::string dag = "SUBDAG EXTERNAL s in.dag\nRETRY s 2\nSCRIPT POST s post";
  EXPECT_EQ(run(dag), "1 a a a");
  EXPECT_EQ(run(dag, "--resume"), "1 a a a");
}

class RetriedSubDag : public SubDag {
 protected:
  /// Node a fails in the first try, and c in the second.
  void SetUp() override {
    SubDag::SetUp();
    write("second", "#!/bin/sh\necho a >> ran; ls | grep -q tr.ed && exit; touch tried; exit 1\n");
    write("in.dag", inner("b"));
    ASSERT_EQ(run(kOuter), "1 a post a b c post");
  }

  static std::string inner(const std::string& word) {
    return "JOB a second\n" + node("b", "0 " + word) + node("c", "1 c") +
           "PARENT a CHILD b\nPARENT b CHILD c";
  }

  static constexpr const char* kOuter = "SUBDAG EXTERNAL s in.dag\nRETRY s 1\nSCRIPT POST s say $RETURN post";
};

TEST_F(RetriedSubDag, AResumeKeepsWhatARetryFinished) {
  EXPECT_EQ(run(kOuter, "--resume"), "1 c post c post");
  write("mended", "");
  EXPECT_EQ(run(kOuter, "--resume"), "0 c post");
  EXPECT_EQ(run(kOuter, "--resume"), "0");
}

TEST_F(RetriedSubDag, AResumeRepeatsWhatChangedSinceARetry) {
  write("in.dag", inner("new"));
  write("mended", "");
  EXPECT_EQ(run(kOuter, "--resume"), "0 new c post");
}

TEST_F(RetriedSubDag, AResumeRepeatsWhatFollowsAChange) {
  out("echo >> second; touch mended");
  EXPECT_EQ(run(kOuter, "--resume"), "0 a b c post");
}

TEST_F(SubDag, StatusAndReportShowItsNodes) {
  write("in.dag", node("inner", "$(Process)", "2"));
  EXPECT_EQ(run("SUBDAG EXTERNAL s in.dag"), "1");
  EXPECT_EQ(task("s/inner/0")["state"], "succeeded");
  EXPECT_EQ(task("s/inner/1")["state"], "failed");
  EXPECT_THAT(out("weft report -o page.html >&2; cat page.html"), HasSubstr("s/inner/1"));
}

TEST_F(SubDag, OneThatNamesItselfFails) { EXPECT_EQ(run("SUBDAG EXTERNAL s x.dag"), "1"); }

}  // namespace
}  // namespace weft::test
