#include "runtime/store/probe_cache.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

/// A project whose run failed in the third iteration of a loop, with its history and speeds, as release
/// 761d562 left them.
class Stored : public Sandbox {
 protected:
  Stored() {
    out("tar -xf '" WEFT_SOURCE
        "/tests/stored/761d562.tar.gz' --no-same-owner; mv study/* .; mv state .state");
  }
};

TEST_F(Stored, AnOldRunOpens) {
  EXPECT_EQ(status()["state"], "failed");
  EXPECT_EQ(task("refine")["attempts"], 3);
  out("weft status --all; weft logs count; weft history; weft report -o run.html; weft report -o run.csv");
}

TEST_F(Stored, AnUnfinishedRunResumesWithoutRerunningItsFinishedTasks) {
  EXPECT_EQ(sh("rm ran; weft run flow.yaml --resume").code, 1);
  EXPECT_EQ(read("ran"), "refine 3\n");
  EXPECT_EQ(rerun_after("touch mended"), "refine 3 refine 4 report");
  EXPECT_EQ(read("report"), "3\n1\n2\n3\n4\n");
  EXPECT_EQ(out("ls weft-runs | wc -l"), "1");
  EXPECT_EQ(rerun_after("true"), "");
}

TEST_F(Stored, WhatHasChangedSinceAnOldRunRunsAgain) {
  EXPECT_THAT(rerun_after("touch mended; echo d >> raw/2.txt"),
              testing::StartsWith("clean.raw/2.txt count refine 1"));
}

TEST_F(Stored, AnOldRunsOutputsAreNeverDeleted) {
  rerun_after("touch mended; echo d >> raw/2.txt");
  EXPECT_EQ(out("cat .weft/kept/count/*/count"), "3");
}

TEST_F(Stored, OldHistoryStillInformsAPlan) {
  EXPECT_THAT(out("weft plan flow.yaml 2>&1"), HasSubstr("1 earlier run"));
}

TEST_F(Stored, OldSpeedsAreStillRead) {
  setenv("XDG_STATE_HOME", out("echo $XDG_STATE_HOME").c_str(), 1);
  EXPECT_EQ(ProbeCache("host-login").speed_of("login"),
            json("jq .nodes.login.speed .state/weft/nodes/host-login.json"));
}

}  // namespace
}  // namespace weft::test
