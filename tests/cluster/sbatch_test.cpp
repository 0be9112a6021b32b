#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

class Sbatch : public OnCluster {
 protected:
  std::string use_program(const std::string& path) const {
    return with_own_settings("s|weft=.*|weft=" + path + "|");
  }
};

TEST_F(Sbatch, AGoodWorkflowPrintsItsPlan) {
  const os::Captured result = sh("sbatch --hold --dag flow.yaml");
  EXPECT_THAT(result.output, ::testing::MatchesRegex("Submitted batch job [0-9]+\n"));
  EXPECT_THAT(result.errors, AllOf(HasSubstr("21 tasks on node[1-3], predicted makespan 7.01s"),
                                   HasSubstr("Slurm's node records")));
}

TEST_F(Sbatch, AJobIsPinnedToItsPlannedNodes) {
  EXPECT_EQ(held("sbatch --dag flow.yaml", "%j|%n|%k"), "flow|node[1-3]|weft: predicted 7.01s");
}

TEST_F(Sbatch, AQueuedRunCanBeCancelled) {
  out("sbatch --hold --dag flow.yaml");
  EXPECT_EQ(status()["state"], "pending");
  out("weft cancel $(squeue -h -o %i)");
  EXPECT_EQ(status()["state"], "cancelled");
}

TEST_F(Sbatch, ABadWorkflowIsRefusedAtThePrompt) {
  write("typo.yaml", "tasks:\n  a: {runn: x}");
  write("input.yaml", "tasks:\n  a: {run: x, inputs: [absent]}");
  write("wide.yaml", "tasks:\n  a: {run: x, cores: 64}");
  write("job.sh", "#!/bin/sh\ntrue");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sbatch --dag typo.yaml", "typo.yaml:2: unknown key"},
      {"sbatch --dag=input.yaml", "input.yaml:2: the input"},
      {"sbatch --dag wide.yaml", "wide.yaml:2: task 'a' needs 64 cores"},
      {"sbatch --dag flow.yaml -p mian", "did you mean 'main'?"},
      {"sbatch --dag absent.yaml", "cannot read"},
      {"sbatch --dag flow.yaml --dag-algorithm hetf", "did you mean 'heft'?"},
      {"sbatch --dag flow.yaml --array 1-3", "foreach"},
      {"sbatch --dag flow.yaml job.sh", "with no script"},
      {"sbatch --dag flow.yaml --wrap true", "with no script"},
      {"sbatch --dag-algorithm heft job.sh", "sbatch --dag FILE"},
      {"salloc --dag flow.yaml true", "sbatch --dag FILE"}};
  for (const auto& [command, words] : cases) {
    const os::Captured result = sh(command);
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_THAT(result.errors, HasSubstr(words)) << command;
  }
  EXPECT_EQ(out("squeue -h"), "");
  EXPECT_FALSE(exists("weft-runs"));
}

TEST_F(Sbatch, TheUsersOwnFlagsWin) {
  EXPECT_EQ(held("sbatch --dag flow.yaml -J mine -t 7 -N2 --comment=note", "%j|%l|%D|%n|%k"),
            "mine|7:00|2|node[1-2]|note; weft: predicted 11s");
  EXPECT_EQ(held("sbatch --dag flow.yaml -p slow", "%P|%n"), "slow|node[2-3]");
  EXPECT_EQ(held("SBATCH_PARTITION=slow sbatch --dag flow.yaml", "%n"), "node[2-3]");
  EXPECT_EQ(held("sbatch --dag flow.yaml -w node3", "%D|%n"), "1|node3");
  EXPECT_EQ(held("sbatch --dag flow.yaml -x node2", "%n"), "node[1,3]");
  EXPECT_EQ(held("sbatch --dag flow.yaml -C fast", "%n"), "node1");
  EXPECT_EQ(held("sbatch --dag flow.yaml --mem=1500M", "%n|%m"), "node[1-2]|1500M");
  write("deep.yaml", "tasks: {a: {run: x, memory: 3G}}");
  EXPECT_EQ(held("sbatch --dag deep.yaml -p slow,main", "%n"), "");
}

TEST_F(Sbatch, WaitGivesTheRunsExitStatus) {
  write("bad.yaml", "tasks: {a: {run: 'echo oops; exit 9'}}");
  EXPECT_EQ(sh("sbatch --wait --dag bad.yaml -o bad.log").code, 1);
  EXPECT_THAT(read("bad.log"), AllOf(HasSubstr("a failed on node1"), HasSubstr("| oops")));
}

TEST_F(Sbatch, TheJobsLogEndsWithTheSummary) {
  const std::string job =
      out("sbatch --wait --parsable --dag flow.yaml --dag-algorithm fifo --dag-run-dir 'my run'");
  EXPECT_THAT(read("slurm-" + job + ".out"), AllOf(HasSubstr("predicted"), HasSubstr("actual")));
  EXPECT_EQ(json("weft status --json " + job)["algorithm"], "fifo");
  EXPECT_EQ(sh("sbatch --dag flow.yaml --dag-run-dir 'my run'").code, 2);
}

TEST_F(Sbatch, ChoicesAndParametersReachTheJob) {
  write("flow.yaml", R"(params: {word: plain, end: .}
tasks:
  a: {run: 'echo "$word$end" | tee a >> ran', outputs: [a]}
  b: {run: echo b | tee b >> ran, inputs: [a], outputs: [b]}
  c: {run: echo c >> ran, inputs: [b]})");
  write("params.yaml", "{word: overridden, end: '!'}");
  const std::string submit = "sbatch --dag flow.yaml --dag-params params.yaml --dag-set 'word=it is' ";
  EXPECT_THAT(out(submit + "--dag-dry-run --dag-target b 2>&1"), HasSubstr("2 tasks would run"));
  EXPECT_EQ(out("squeue -h; ls | xargs"), "flow.yaml params.yaml");
  for (const char* choice : {"--dag-target b", "--dag-only=a", "--dag-force b"}) run_job(submit + choice);
  out("await grep -q c ran");
  EXPECT_EQ(out("xargs < ran"), "it is! b it is! b c");
}

TEST_F(Sbatch, NothingIsLeftOfAJobThatSlurmDidNotTake) {
  EXPECT_THAT(sh("sbatch --test-only --dag flow.yaml").errors,
              AllOf(HasSubstr("predicted makespan"), HasSubstr("to start at")));
  EXPECT_NE(sh("sbatch --dag flow.yaml --licenses=none-such").code, 0);
  EXPECT_NE(sh("sbatch --dag flow.yaml --no-such-flag").code, 0);
  EXPECT_EQ(out("squeue -h; ls"), "flow.yaml");
}

TEST_F(Sbatch, ARunIsKeptWhenSlurmCannotSayWhetherItTookTheJob) {
  write(
      "bin/scontrol",
      "#!/bin/sh\n[ $1 != write ] || { echo timed out >&2; exit 1; }\nPATH=${PATH#*:} exec scontrol \"$@\"");
  out("chmod +x bin/scontrol; PATH=$PWD/bin:$PATH sbatch --hold --dag flow.yaml");
  EXPECT_EQ(status()["state"], "pending");
}

TEST_F(Sbatch, OtherJobsAreUntouchedEvenWithoutTheProgram) {
  write("job.sh", "#!/bin/sh\necho \"$@\"");
  const std::string without = use_program("/absent/weft");
  EXPECT_EQ(held(without + "sbatch < job.sh", "%j|%n|%k"), "sbatch||(null)");
  EXPECT_EQ(out(without + "sbatch -Q --wait -o log job.sh --dag flow.yaml 2>&1; cat log"), "--dag flow.yaml");
  EXPECT_EQ(out(without + "echo kept | salloc -Q cat"), "kept");
  EXPECT_THAT(sh(without + "sbatch --dag flow.yaml").errors, HasSubstr("cannot run /absent/weft"));
}

TEST_F(Sbatch, AForgedOrConflictingPinIsDropped) {
  write("forger", R"(#!/bin/sh
printf '%s\0' '' '#!/bin/sh' WEFT_PREDICTION=1s "WEFT_NODES=$NODES")");
  const std::string forge = use_program("$PWD/forger") + "chmod +x forger; export NODES=";
  const auto pin_of = [&](const std::string& nodes, const std::string& flags) {
    return held(forge + nodes + "; sbatch --dag x " + flags, "%n");
  };
  EXPECT_EQ(pin_of("node2", ""), "node2");
  EXPECT_EQ(pin_of("'node[1-3]'", ""), "");
  EXPECT_EQ(pin_of("node2", "-w node3"), "node3");
  EXPECT_EQ(pin_of("node2", "-N2"), "node2");
  EXPECT_EQ(pin_of("node1,node2", "-N1"), "");
  for (const char* flags : {"-x node[1-2]", "-p slow", "-C fast"})
    EXPECT_EQ(pin_of("node2", flags), "") << flags;
}

TEST_F(Sbatch, AForgedPartitionCountsOnlyIfTheUserAskedForIt) {
  write("forger", R"(#!/bin/sh
printf '%s\0' '' '#!/bin/sh' WEFT_PREDICTION=1s WEFT_PICKED_PARTITION=slow)");
  const std::string submit = use_program("$PWD/forger") + "chmod +x forger; sbatch --dag x -p ";
  EXPECT_EQ(held(submit + "main,slow", "%P"), "slow");
  EXPECT_EQ(held(submit + "main", "%P"), "main");
}

}  // namespace
}  // namespace weft::test
