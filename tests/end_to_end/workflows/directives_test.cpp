#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Directives : public Sandbox {
 protected:
  void write_script(const std::string& text) const {
    write("job.sh", "#!/bin/bash\n" + text + "\n");
    write("flow.yaml", "tasks: {t: {script: job.sh}}");
  }

  std::string exported_by(const std::string& list) const {
    write_script("#SBATCH --export=" + list + "\necho \"${MINE-unset} ${OTHER-unset} ${NEW-unset}\" > out");
    return out("MINE=1 OTHER=2 weft run flow.yaml >&2; cat out");
  }

  /// Gives the nodes, and the cores and GPUs on each.
  std::string needs_of(const std::string& options) const {
    write_script("#SBATCH " + options);
    return out("weft check --tasks flow.yaml | jq -c '.task_list[0] | [.nodes, .cores, .gpus]'");
  }
};

TEST_F(Directives, ExportAddsToAllVariables) { EXPECT_EQ(exported_by("ALL,NEW=3"), "1 2 3"); }

TEST_F(Directives, ExportKeepsOnlyTheVariablesThatItNames) {
  EXPECT_EQ(exported_by("MINE,NEW=3"), "1 unset 3");
  EXPECT_EQ(exported_by("NONE"), "unset unset unset");
}

TEST_F(Directives, ASignalWarnsOfTheTimeLimit) {
  write_script("#SBATCH -t 1 --signal=B:USR1@59\ntrap 'touch warned; kill $!; exit' USR1; sleep 300 & wait");
  sh("weft run flow.yaml");
  // On a very busy machine the signal comes before the trap is set.
  EXPECT_TRUE(exists("warned") || out("weft status --json || true").find("signal 10") != std::string::npos);
}

TEST_F(Directives, RanksFollowFromGpus) {
  EXPECT_EQ(needs_of("--gpus=2 --ntasks-per-gpu=3"), "[1,6,2]");
  EXPECT_EQ(needs_of("-n 4 --ntasks-per-gpu=2"), "[1,4,2]");
}

TEST_F(Directives, AnOptionMayBeAbbreviated) { EXPECT_EQ(needs_of("--tasks=3 --cpus-per-t 2"), "[1,6,0]"); }

TEST_F(Directives, RanksSpreadIfNoNodeHoldsThem) {
  write("site.yaml", R"(nodes: {"n[1-3]": {cores: 4}})");
  write_script("#SBATCH -n 8");
  EXPECT_EQ(sh("weft plan flow.yaml --platform site.yaml").code, 0);
  write_script("#SBATCH -n 8 -N 1");
  EXPECT_EQ(sh("weft plan flow.yaml --platform site.yaml").code, 2);
  write_script("#SBATCH -n 13");
  EXPECT_EQ(sh("weft plan flow.yaml --platform site.yaml").code, 2);
}

TEST_F(Directives, MemoryOfZeroTakesTheWholeNode) {
  write("site.yaml", "nodes: {n: {cores: 4, memory: 8G}}");
  write_script("#SBATCH --mem=0");
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..3}, script: job.sh, estimate: 100}}");
  EXPECT_NEAR(json("weft plan flow.yaml --platform site.yaml --json")["makespan"].get<double>(), 300, 5);
}

/// The first task rewrites the second's script.
class EditedScript : public Sandbox {
 protected:
  void SetUp() override {
    write("job.sh", "#!/bin/bash\necho old >> ran\n");
    write("flow.yaml", "tasks: {edit: {run: sed -i s/old/new/ job.sh}, t: {after: edit, script: job.sh}}");
    out("weft run flow.yaml");
  }
};

TEST_F(EditedScript, ItRunsAsItWasWhenTheRunBegan) { EXPECT_EQ(read("ran"), "old\n"); }

TEST_F(EditedScript, AResumeRunsItAgainOnce) {
  EXPECT_EQ(rerun_after("true"), "new");
  EXPECT_EQ(rerun_after("true"), "");
}

}  // namespace
}  // namespace weft::test
