#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

/// The first attempt of this task notes its processes, its agent and its node, and then waits. A later
/// attempt fails if any of those processes is left.
constexpr std::string_view kVictim = R"(
  victim:
    outputs: [half, folder]
    run: |
      mkdir folder; echo $WEFT_ATTEMPT >> half
      if [ -e started ]; then for pid in $(cat pids); do grep -qs '^State:.[^Z]' /proc/$pid/status && exit 9; done; exit 0; fi
      (trap '' TERM; exec setsid sleep 300) & echo $! $$ > pids
      echo $PPID > agent; echo $WEFT_NODE > node; touch started; sleep 300
)";

class LostNode : public Sandbox {
 protected:
  void kill_agent_in_mid_task() const {
    write("flow.yaml", std::string("tasks:").append(kVictim));
    out("weft run flow.yaml --agents 2 --local-dir disk & await test -e started; kill -KILL $(cat agent); "
        "wait $!");
  }
};

TEST_F(LostNode, AKilledAgentsTaskRunsElsewhereWithNoRetry) {
  kill_agent_in_mid_task();
  EXPECT_NE(task("victim")["node"], out("cat node"));
  EXPECT_EQ(out("weft status --json | jq -r '.nodes[] | select(.state == \"lost\").name'"), out("cat node"));
}

TEST_F(LostNode, NothingIsLeftOfAKilledAgentsTask) {
  kill_agent_in_mid_task();
  EXPECT_EQ(read("half") + out("ls -A disk"), "2\n");
}

TEST_F(LostNode, NothingIsLeftEvenIfTheWatchdogIsKilledToo) {
  write("flow.yaml", std::string("tasks:").append(kVictim));
  out("weft run flow.yaml --local-dir disk & await test -e started; kill -KILL $(ps -o ppid= $(cat agent)) "
      "$(cat agent); wait $!");
  EXPECT_EQ(read("half") + out("ls -A disk"), "2\n");
}

TEST_F(LostNode, SuspendingTheCoordinatorAloneIsNotHeldAgainstATask) {
  write("flow.yaml", "tasks: {a: {run: 'echo $$ > $WEFT_ATTEMPT; test $WEFT_ATTEMPT = 4 || sleep 300'}}");
  out("weft run flow.yaml --node-timeout 2s & for n in 1 2 3; do await test -s $n; kill -STOP $!; await gone "
      "$(cat $n); kill -CONT $!; done; wait $!");
  EXPECT_EQ(task("a")["attempts"], 4);
}

TEST_F(LostNode, AFrozenAgentRejoinsAfterItsTaskHasMovedElsewhere) {
  write("flow.yaml", std::string("tasks:").append(kVictim) +
                         "  last: {after: victim, run: 'touch thaw; until [ -e go ]; do sleep 0.05; done'}");
  out(R"(weft run flow.yaml --agents 2 --node-timeout 2s & await test -e started; kill -STOP $(cat agent)
         await test -e thaw; kill -CONT $(cat agent); await "weft status | grep 'is back'"; touch go; wait $!)");
  EXPECT_EQ(read("half"), "2\n");
  EXPECT_THAT(out("weft status"), HasSubstr("was lost: its agent was silent"));
}

TEST_F(LostNode, OneThatWakesAfterItsLeaseLeavesTheOtherNodesOutputAlone) {
  write("flow.yaml", R"(
tasks:
  a: {run: 'echo $WEFT_ATTEMPT > out; echo $$ $PPID $(ps -o ppid= $PPID) > at$WEFT_ATTEMPT; test $WEFT_ATTEMPT = 2 || exec sleep 300', outputs: [out]}
  b: {after: a, run: 'touch thaw; until [ -e go ]; do sleep 0.05; done'}
)");
  out(R"sh(weft run flow.yaml --agents 2 --node-timeout 2s & await test -s at1; kill -STOP $(cat at1)
           await test -e thaw; kill -CONT $(cat at1) || true; await gone $(cut -d ' ' -f 1 at1); sleep 1
           touch go; wait $!)sh");
  EXPECT_EQ(read("out"), "2\n");
}

// Patience takes time to earn, so one test has it all. After 32 s, it is 8 s.
TEST_F(LostNode, ALongTaskIsWaitedForWhileAShortOneMovesOn) {
  write("site.yaml", "nodes: {p: {cores: 2}, q: {cores: 2}, r: {cores: 1}}");
  write("task", R"(
if [ $WEFT_ATTEMPT != 1 ]; then
  if grep -qs '^State:.[^Z]' /proc/$(cat $WEFT_TASK.pid)/status; then exit 9; fi
  touch $WEFT_TASK.again; exit
fi
echo $$ > $WEFT_TASK.pid; echo $PPID > $WEFT_TASK.agent
until [ -e go ]; do sleep 0.05; done; echo $WEFT_TASK has ended
)");
  write("flow.yaml", R"(
defaults: {run: . ./task}
tasks:
  returns: {estimate: {p: 1m, q: 1h, r: 1h}}
  expires: {estimate: {p: 1h, q: 1h, r: 1m}}
  gate: {run: sleep 35, estimate: {p: 1h, q: 35s, r: 1h}}
  short: {after: gate, estimate: {p: 1s, q: 1m, r: 1h}}
)");
  out(R"sh(weft run flow.yaml --platform site.yaml --replan off --node-timeout 2s & run=$!
           sleep 35; await test -s short.agent; kill -STOP $(cat returns.agent expires.agent)
           await test -e short.again; kill -CONT $(cat returns.agent)
           await test -e expires.again; kill -CONT $(cat expires.agent); touch go; wait $run)sh");
  EXPECT_EQ(task("returns")["attempts"], 1);
  EXPECT_EQ(task("short")["attempts"], 2);
  EXPECT_EQ(task("expires")["attempts"], 2);
  EXPECT_THAT(out("weft logs returns"), HasSubstr("returns has ended"));
  EXPECT_THAT(out("weft status"), HasSubstr("waiting up to 8"));
}

/// Pauses processes while a task waits, and expects the run to take no notice.
class Paused : public Sandbox {
 protected:
  void expect_no_harm_from(const std::string& pause) const {
    write("flow.yaml",
          "tasks: {a: {run: 'echo $PPID > agent; touch started; until [ -e go ]; do sleep 0.05; done'}}");
    out("weft run flow.yaml --node-timeout 3s & await test -e started; " + pause +
        "; sleep 1; touch go; wait $!");
    EXPECT_EQ(task("a")["attempts"], 1);
    EXPECT_EQ(status()["incidents"].size(), 0);
  }
};

TEST_F(Paused, AShortBreakOfTheCoordinatorRepeatsNothing) {
  expect_no_harm_from("kill -STOP $!; sleep 0.7; kill -CONT $!");
}

TEST_F(Paused, ASuspendedJobRepeatsNothing) {
  expect_no_harm_from(
      R"sh(all="$! $(cat agent) $(ps -o ppid= $(cat agent))"; kill -STOP $all; sleep 4; kill -CONT $all)sh");
}

TEST_F(LostNode, ItsFilesAreMadeAgainByTheFewestReruns) {
  write("site.yaml", "nodes: {p: {features: p}, q: {features: q}}");
  write("flow.yaml", R"(
defaults: {constraint: p, run: 'echo $WEFT_TASK >> ran; touch $WEFT_LOCAL/$WEFT_TASK'}
tasks:
  unneeded: {outputs: [$WEFT_LOCAL/unneeded]}
  reader: {inputs: [$WEFT_LOCAL/unneeded]}
  survivor: {outputs: [$WEFT_LOCAL/survivor], constraint: q}
  first: {outputs: [$WEFT_LOCAL/first], after: reader}
  second: {inputs: [$WEFT_LOCAL/first], outputs: [$WEFT_LOCAL/second]}
  last:
    inputs: [$WEFT_LOCAL/second, $WEFT_LOCAL/survivor]
    run: if [ $WEFT_ATTEMPT = 1 ]; then rm ran; kill -KILL $PPID; sleep 300; fi; ls $WEFT_LOCAL/{second,survivor}
)");
  out("weft run flow.yaml --platform site.yaml");
  EXPECT_EQ(read("ran"), "first\nsecond\n");
  EXPECT_EQ(task("second")["rerun_reason"], "its output '$WEFT_LOCAL/second' is gone, and still needed");
}

TEST_F(LostNode, AFileThatVanishedIsMadeAgain) {
  write("flow.yaml", R"(
tasks:
  write: {run: touch $WEFT_LOCAL/f, outputs: [$WEFT_LOCAL/f], estimate: {p: 1ms, q: 1h}}
  read: {run: rm $WEFT_LOCAL/f; test $WEFT_NODE = q, inputs: [$WEFT_LOCAL/f], estimate: {p: 1ms, q: 1h}, retries: 1, retry_delay: 0}
)");
  write("site.yaml", "nodes: {p: {}, q: {}}");
  out("weft run flow.yaml --platform site.yaml");
  EXPECT_EQ(task("write")["attempts"], 2);
}

TEST_F(LostNode, OnlyTheTaskThatKeepsKillingNodesFails) {
  write("flow.yaml", R"(
tasks:
  poison: {run: sleep 0.1; kill -KILL $PPID; sleep 300, retries: 9}
  child: {run: 'true', after: poison}
  bystander: {foreach: {i: 1..3}, run: sleep 0.5}
)");
  EXPECT_EQ(sh("weft run flow.yaml --cores 4").code, 1);
  EXPECT_EQ(task("poison")["attempts"], 3);
  EXPECT_THAT(out("weft status"),
              AllOf(HasSubstr("it is taken for the cause"), HasSubstr("3 succeeded, 1 failed, 1 blocked")));
}

TEST_F(LostNode, OneThatFailsEverythingIsSetAside) {
  write("flow.yaml",
        "tasks: {t: {foreach: {i: 1..60}, run: 'test $WEFT_NODE != local1; sleep 0.02', retries: 1}}");
  EXPECT_THAT(out("weft run flow.yaml --agents 3 --cores 1"), HasSubstr("local1 was set aside"));
  EXPECT_LE(json("weft status --json | jq '[.tasks[].attempts] | add'"), 60 + 20);
}

TEST_F(LostNode, OnlyAFolderThatACrashLeftIsCleared) {
  write("flow.yaml",
        "tasks: {a: {run: 'echo $PPID $(ps -o ppid= $PPID) $$ > pids; touch $WEFT_LOCAL/$MARK $MARK; exec "
        "sleep 300'}}");
  write("next.yaml", "tasks: {a: {run: 'true'}}");
  out(R"sh(mkdir -p disk/weft-mine; touch disk/weft-mine/mine
    MARK=dead weft run flow.yaml --local-dir disk & await test -e dead; all="$! $(cat pids)"
    kill -STOP $all; kill -KILL $all; for pid in $all; do await gone $pid; done; ls disk/*/dead
    MARK=live weft run flow.yaml --local-dir disk & await test -e live
    weft run next.yaml --local-dir disk; find disk -type f -printf '%f\n' | sort > left; kill $!; wait $! || true)sh");
  EXPECT_EQ(read("left"), "live\nmine\n");
}

}  // namespace
}  // namespace weft::test
