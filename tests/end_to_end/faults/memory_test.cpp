#include "tests/support/hold_memory.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using ::testing::ContainsRegex;

constexpr int kMebibyte = 1 << 20;

/// Tasks get these. `has_score N` says that the task's oom_score_adj is at least that.
constexpr std::string_view kFunctions = R"sh(
await() { until "$@"; do sleep 0.02; done; }
has_score() { [ "$(cat /proc/$$/oom_score_adj)" -ge "$1" ]; }
)sh";

class Memory : public Sandbox {
 protected:
  void SetUp() override {
    write("hold", kHoldMemory);
    write("functions", kFunctions);
  }

  /// The task `release` lets every `hold` end, once `after` has.
  void write_flow(const std::string& tasks, const std::string& after = "") const {
    write("flow.yaml",
          "defaults: {retry_delay: 0, timeout: 30s, env: {BASH_ENV: ./functions}}\ntasks:" + tasks +
              (after.empty() ? "" : "  release: {run: touch go, after_ended: " + after + "}\n"));
  }
  double peak_of(const std::string& name) const {
    return task(name)["peak_memory_bytes"].get<double>() / kMebibyte;
  }
};

TEST_F(Memory, WithRoomToSpareAnOverrunOnlyGetsANote) {
  write_flow(R"(
  over: {run: touch go; perl hold 150, memory: 50M}
  within: {run: 'true', memory: 1M}
)");
  EXPECT_THAT(out("weft run flow.yaml"), ContainsRegex("over: it used 15.M of memory, having asked for 50M"));
  EXPECT_EQ(task("over")["memory_bytes"], 50 * kMebibyte);
  EXPECT_EQ(task("within")["notes"].size(), 0);
}

TEST_F(Memory, ThePeakAddsUpEveryProcessOfATask) {
  write_flow(R"(
  many:
    run: |
      perl hold 60 child &
      (setsid perl hold 60 daemon < /dev/null &> /dev/null &)
      await test -e child -a -e daemon
      sleep 2; touch go; wait
)");
  out("weft run flow.yaml");
  EXPECT_NEAR(peak_of("many"), 125, 15);
}

TEST_F(Memory, PagesThatProcessesShareCountOnce) {
  write("forks", R"(my $memory = "x"; $memory x= 100 << 20; fork; fork; sleep 1; 1 while wait > 0;)");
  write_flow("\n  forks: {run: perl forks}\n");
  out("weft run flow.yaml");
  EXPECT_NEAR(peak_of("forks"), 105, 15);
}

/// Runs its arguments in a cgroup below our own, with 400 MiB; exits with 77 if it may not. With $OWNER, the
/// cgroup is delegated to that user. The file `left` lists the cgroups that remained in it.
constexpr std::string_view kConfine = R"sh(
group=/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)/weft-test-$$
mkdir "$group" || exit 77
trap 'find "$group" -mindepth 1 -type d > left; find "$group" -depth -type d -delete' EXIT
echo 400M > "$group/memory.limit_in_bytes"; echo 0 > "$group/memory.swappiness"
if [ "$OWNER" ]; then
  chown -R "$OWNER" . "$group" "$group/cgroup.procs"
  set -- setpriv --reuid "$OWNER" --clear-groups "$@"
fi
(echo $BASHPID > "$group/cgroup.procs"; exec "$@")
)sh";

constexpr const char* kHonestTask = "\n  honest: {run: perl hold 230 full, memory: 260M}";

class OutOfMemory : public Memory {
 protected:
  void SetUp() override {
    Memory::SetUp();
    write("confine", kConfine);
    if (sh("bash confine true").code == 77) GTEST_SKIP() << "it needs root and cgroup v1";
  }

  /// Both return the summary.
  std::string run_confined(int cores = 2) const {
    return sh("bash confine weft run flow.yaml --cores " + std::to_string(cores)).output;
  }
  std::string run_delegated() const {
    return sh("cp $(type -P weft) .; OWNER=nobody bash confine ./weft run flow.yaml --cores 2; chown -R root "
              ".")
        .output;
  }

  void expect_only_the_hog_to_have_died() const {
    EXPECT_EQ(task("hog")["outcome"], "out_of_memory");
    EXPECT_EQ(task("honest")["outcome"], "success");
    EXPECT_EQ(task("honest")["attempts"], 1) << status()["incidents"];
  }
};

TEST_F(OutOfMemory, TheRetryAsksForMore) {
  write_flow(R"(
  grows: {run: 'echo $WEFT_MEMORY >> asked; test $WEFT_MEMORY -gt 500 || tail /dev/zero', memory: 500M, retries: 1}
)");
  EXPECT_THAT(run_confined(),
              ContainsRegex("grows on .*: out of memory: killed at .*, having asked for 500M"));
  EXPECT_EQ(read("asked"), "500\n1000\n");
  EXPECT_EQ(task("grows")["attempts"], 2);
}

TEST_F(OutOfMemory, ItIsTheOutcomeOnlyOfTheTaskWhoseProcessItKilled) {
  write_flow(R"(
  hides: {run: tail /dev/zero || true}
  killed: {run: kill -KILL $$, after_ended: hides}
)");
  run_confined();
  EXPECT_EQ(task("hides")["outcome"], "out_of_memory");
  EXPECT_EQ(task("killed")["outcome"], "signal");
}

TEST_F(OutOfMemory, ATaskThatLosesAProcessDoesNotWaitForIt) {
  write("grows", R"($first = "x"; $first x= 330 << 20; sleep 1; $second = "x"; $second x= 100 << 20;)");
  write_flow("\n  waits: {run: perl grows & sleep 300}\n");
  run_confined();
  EXPECT_EQ(task("waits")["outcome"], "out_of_memory");
}

TEST_F(OutOfMemory, TheKernelTakesTheSmallerTaskThatOverrunsWhileTheAgentIsFrozen) {
  write_flow(std::string(kHonestTask) + R"(
  hog:
    memory: 30M
    run: |
      await test -e full; await has_score 1
      kill -STOP $PPID; trap 'kill -CONT $PPID' EXIT
      perl -e '$memory = "x"; $memory x= 200 << 20'
)",
             "hog");
  EXPECT_THAT(run_confined(),
              ContainsRegex("hog failed .*: out of memory: killed at 1..M, having asked for 30M"));
  expect_only_the_hog_to_have_died();
}

TEST_F(OutOfMemory, ATaskThatOverrunsWithManySmallProcessesDies) {
  write_flow(std::string(kHonestTask) + R"(
  hog: {memory: 30M, run: 'await test -e full; for i in {1..20}; do perl hold 10 & done; wait'}
)",
             "hog");
  run_confined();
  expect_only_the_hog_to_have_died();
}

TEST_F(OutOfMemory, ATaskThatAsksForNoMemoryRunsAgainWhenThereIsRoom) {
  write_flow(std::string(kHonestTask) + R"(
  silent: {run: 'await test -e full; if [ $WEFT_ATTEMPT = 2 ]; then touch go; await test -e ended; fi; perl hold 200'}
  later: {run: touch ended, after: honest}
)");
  EXPECT_THAT(run_confined(),
              ContainsRegex("silent on .*: its node ran out of memory: .*other tasks used 23.M"));
  EXPECT_EQ(status()["state"], "succeeded");
  EXPECT_EQ(task("honest")["attempts"], 1);
}

TEST_F(OutOfMemory, ATaskThatFilesOnATmpfsLeaveNoRoomFailsInTheEnd) {
  write_flow(R"(
  fill: {run: head -c 250M /dev/zero > $WEFT_LOCAL/f, outputs: [$WEFT_LOCAL/f]}
  honest: {run: touch go; perl hold 200, memory: 220M, inputs: [$WEFT_LOCAL/f]}
)");
  EXPECT_THAT(sh("mkdir disk; bash confine unshare -m sh -c 'mount -t tmpfs none disk; weft run flow.yaml "
                 "--local-dir disk'")
                  .output,
              ContainsRegex("honest failed on .* after 3 attempts: .*files on a tmpfs took 2..M"));
}

TEST_F(OutOfMemory, ADelegatedCgroupHoldsAnOverrunWhileTheAgentIsFrozen) {
  write_flow(std::string(kHonestTask) + R"yaml(
  hog:
    memory: 30M
    run: |
      own_cgroup() { sed -n 's|^[0-9]*:memory:|/sys/fs/cgroup/memory|p' /proc/$$/cgroup; }
      is_limited() { [ "$(cat $(own_cgroup)/memory.limit_in_bytes)" -lt $((160 << 20)) ]; }
      await test -e full; await is_limited
      kill -STOP $PPID; trap 'kill -CONT $PPID' EXIT
      echo 0 > /proc/$$/oom_score_adj
      perl -e '$memory = "x"; $memory x= 200 << 20' || true
)yaml",
             "hog");
  run_delegated();
  expect_only_the_hog_to_have_died();
  EXPECT_EQ(read("left"), "");
}

TEST_F(OutOfMemory, AnAgentThatIsKilledLeavesNoCgroup) {
  write_flow(R"(
  kills:
    run: |
      await grep -q "memory:.*/weft-[0-9]" /proc/$$/cgroup
      [ $WEFT_ATTEMPT = 2 ] || { kill -KILL $PPID; sleep 300; }
)");
  run_delegated();
  EXPECT_EQ(task("kills")["attempts"], 2);
  EXPECT_EQ(read("left"), "");
}

}  // namespace
}  // namespace weft::test
