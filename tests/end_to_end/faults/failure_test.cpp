#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Failure = Sandbox;

TEST_F(Failure, ATaskThatRunsOutOfRetriesBlocksOnlyItsDependents) {
  write("flow.yaml", R"(
tasks:
  flaky: {run: 'echo try $WEFT_ATTEMPT; [ $WEFT_ATTEMPT = 3 ]', retries: 5}
  broken: {run: 'seq 100; printf "\e[31mno luck\n" >&2; exit 7', retries: 1}
  child: {run: touch child, after: broken}
  grandchild: {run: touch child, after: [child, flaky]}
  unrelated: {run: 'true', after: flaky}
)");
  const os::Captured result = sh("weft run flow.yaml --agents 2");
  EXPECT_EQ(result.code, 1);
  const std::string node = task("broken")["node"];
  EXPECT_THAT(result.output,
              AllOf(HasSubstr("broken failed on " + node + " after 2 attempts: exit status 7"),
                    HasSubstr("| 100\n  | ?[31mno luck"), HasSubstr("blocks child, grandchild")));
  EXPECT_EQ(status()["state"], "failed");
  EXPECT_EQ(task("flaky")["attempts"], 3);
  EXPECT_EQ(task("broken")["exit_code"], 7);
  EXPECT_EQ(task("grandchild")["state"], "blocked");
  EXPECT_EQ(task("unrelated")["state"], "succeeded");
  EXPECT_FALSE(exists("child"));
  EXPECT_EQ(out("weft logs flaky; weft logs flaky --attempt 1"), "try 3\ntry 1");
}

TEST_F(Failure, EachKindHasItsCause) {
  write("flow.yaml", R"(
tasks:
  piped: {run: false | cat}
  early: {run: 'false; true'}
  killed: {run: kill -KILL $$}
  terminated: {run: kill -TERM $$}
  slow: {run: 'trap "exit 0" TERM; sleep 300', timeout: 200ms}
  forgetful: {run: 'true', outputs: [result]}
  absent: {run: [no-such-program]}
)");
  EXPECT_EQ(sh("weft run flow.yaml --cores 4").code, 1);
  EXPECT_EQ(task("piped")["cause"], "exit status 1");
  EXPECT_EQ(task("early")["cause"], "exit status 1");
  EXPECT_EQ(task("killed")["cause"], "killed by SIGKILL");
  EXPECT_EQ(task("terminated")["cause"], "killed by SIGTERM");
  EXPECT_EQ(task("slow")["cause"], "timeout after 0.2s");
  EXPECT_EQ(task("forgetful")["cause"], "missing output 'result'");
  EXPECT_THAT(task("absent")["cause"].get<std::string>(), HasSubstr("cannot start no-such-program"));
}

TEST_F(Failure, WhatACommandLeavesRunningHasAMomentToFinish) {
  write("flow.yaml", "tasks: {piped: {run: 'seq 3 > >(sleep 0.3; tee copy)', outputs: [copy]}}");
  out("weft run flow.yaml");
  EXPECT_EQ(read("copy") + out("weft logs piped"), "1\n2\n3\n1\n2\n3");
}

TEST_F(Failure, WhatACommandLeavesRunningForLongIsKilled) {
  write("flow.yaml", R"(
tasks:
  leaky: {run: 'timeout 300 sleep 300 & echo $! > pid'}
  next: {run: 'sleep 0.2; ! kill -0 $(cat pid)', after: leaky}
)");
  EXPECT_THAT(out("weft run flow.yaml --cores 2"),
              HasSubstr("leaky: what it left running in the background was killed"));
}

TEST_F(Failure, ATimeoutLetsProgramsCleanUpBeforeItKillsThem) {
  write("flow.yaml", R"(
tasks:
  a:
    timeout: 1s
    run: |
      setsid bash -c 'trap "" TERM; echo $$ > pid; sleep 300' &
      (trap 'sleep 0.2; touch cleaned' TERM; sleep 300 & wait) &
      wait
  watcher: {run: 'sleep 0.5; while kill -0 $(cat pid); do sleep 0.1; done', timeout: 30s}
)");
  EXPECT_EQ(sh("weft run flow.yaml --cores 2").code, 1);
  EXPECT_TRUE(exists("cleaned"));
  EXPECT_EQ(task("watcher")["state"], "succeeded") << "the detached process outlived its task";
}

class Retrying : public Sandbox {
 protected:
  /// Each attempt adds its node and its time to `tries`.
  void run_task_that_fails_twice() const {
    write("flow.yaml", R"(
defaults: {retries: 2, retry_delay: 200ms}
tasks: {moody: {run: 'echo $WEFT_NODE $EPOCHREALTIME >> tries; test $WEFT_ATTEMPT = 3'}}
)");
    out("weft run flow.yaml --agents 3 --cores 1");
  }
};

TEST_F(Retrying, EachRetryTriesAnotherNode) {
  run_task_that_fails_twice();
  EXPECT_EQ(out("cut -d' ' -f1 tries | sort -u | wc -l"), "3");
}

TEST_F(Retrying, EachRetryWaitsLonger) {
  run_task_that_fails_twice();
  EXPECT_EQ(out("awk 'NR > 1 { print ($2 - last >= 0.2 * (NR - 1)) } { last = $2 }' tries | xargs"), "1 1");
}

TEST_F(Retrying, ARetryMayHaveMoreTime) {
  write("flow.yaml", R"(
defaults: {retries: 2, retry_delay: 200ms}
tasks: {slow: {run: sleep 0.5, timeout: 100ms, escalate: {timeout: 100x}}}
)");
  out("weft run flow.yaml");
  EXPECT_EQ(task("slow")["attempts"], 2);
}

TEST_F(Failure, ATaskThatPrintsWithoutEndTakesNoMemory) {
  write("flow.yaml",
        "tasks: {a: {run: 'grep VmHWM /proc/$PPID/status > peaks; head -c 300MB /dev/zero; grep VmHWM "
        "/proc/$PPID/status >> peaks'}}");
  out("ASAN_OPTIONS+=:quarantine_size_mb=1 weft run flow.yaml");
  EXPECT_LT(json("awk '{ growth = $2 - last; last = $2 } END { print growth }' peaks"), 30'000);
}

TEST_F(Failure, AnInputThatShowsLateOnItsReadersNodeIsWaitedFor) {
  write("site.yaml", "nodes: {p: {features: p}, q: {features: q}}");
  write("flow.yaml", R"(
tasks:
  write: {constraint: p, run: echo 1 > f, outputs: [f]}
  hide: {constraint: p, after: write, run: mv f hidden}
  show: {constraint: p, after: hide, run: sleep 0.5; mv hidden f}
  read: {constraint: q, after: hide, run: cat f, inputs: [f]}
)");
  EXPECT_EQ(out("weft run flow.yaml --platform site.yaml >&2; weft logs read"), "1");
}

class Stopping : public Sandbox {
 protected:
  /// Does `action` in mid-run, checks that no process is left, and returns weft's exit status.
  std::string exit_after(const std::string& action) const {
    write_stubborn_workflow();
    return out(
        "weft run flow.yaml > summary & weft=$!; await test -e started; " + action +
        "; code=0; wait $weft || code=$?; for pid in $(cat pids); do await gone $pid; done; echo $code");
  }
};

TEST_F(Stopping, CtrlCLeavesNoProcess) {
  EXPECT_EQ(exit_after("kill -INT $weft"), "1");
  EXPECT_EQ(status()["state"], "cancelled");
  EXPECT_EQ(task("stubborn")["attempts"], 1);
  EXPECT_EQ(task("stubborn")["state"], "cancelled");
  EXPECT_EQ(task("later")["state"], "cancelled");
}

TEST_F(Stopping, WeftCancelLeavesNoProcess) {
  EXPECT_EQ(exit_after("weft cancel weft-runs/*"), "1");
  EXPECT_THAT(read("summary"), HasSubstr("flow: cancelled"));
}

TEST_F(Stopping, KillingTheCoordinatorLeavesNoProcess) {
  EXPECT_EQ(exit_after("kill -KILL $weft"), "137");
  EXPECT_EQ(status()["state"], "interrupted");
}

}  // namespace
}  // namespace weft::test
