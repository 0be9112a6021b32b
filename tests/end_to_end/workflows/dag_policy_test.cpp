#include "tests/end_to_end/workflows/dag_sandbox.hpp"

namespace weft::test {
namespace {

class DagPolicy : public DagSandbox {
 protected:
  /// Gives what `weft check` says of a job with these lines.
  std::string check(const std::string& lines, const std::string& more = "") const {
    write("a.sub", "executable = say\n" + lines + "\nqueue\n");
    write("x.dag", "JOB a a.sub\n" + more);
    const os::Captured result = sh("weft check x.dag");
    return std::to_string(result.code) + result.errors;
  }

  /// Its jobs fail if two of them run at once.
  void write_lone_job(const std::string& lines) const {
    write("alone", "#!/bin/sh -e\nmkdir busy; sleep 0.1; rmdir busy; echo x >> ran\n");
    write("a.sub", "executable = alone\n" + lines);
  }
};

TEST_F(DagPolicy, WhatCannotChangeAResultIsAccepted) {
  for (const char* lines :
       {"rank = Memory\nnoop_job = false\nhold = False",
        "success_exit_code = 0\nmax_idle = 5\ncuda_version = 9",
        R"(requirements = (TARGET.OpSys == "LINUX") && Machine =!= "bad.example" && (Memory > 9 || !false))",
        "on_exit_remove = true\non_exit_hold = (ExitBySignal == True) || (ExitCode != 0)",
        "max_retries = 2\non_exit_remove = (ExitBySignal == False) && (ExitCode == 0)",
        "periodic_remove = JobStatus == 5 && (time() - EnteredCurrentStatus) > 30\nperiodic_release = true",
        "docker_tag = 1\narguments = $(docker_tag)"})
    EXPECT_EQ(check(lines), "0") << lines;
}

TEST_F(DagPolicy, WhatCouldChangeAResultIsRefusedWithAdvice) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(requirements = OpSys == "WINDOWS")", "sbatch --constraint"},
      {"+Requirements = HasMatlab", "requirements = HasMatlab is not supported"},
      {"requirements = (true", "requirements = (true is not supported"},
      {"on_exit_remove = ExitCode == 0", "use max_retries"},
      {"OnExitRemove = ExitBySignal == false || ExitSignal != 11", "use max_retries"},
      {"on_exit_hold = time() - JobStartDate < 60", "let a POST script"},
      {"on_exit_hold = ExitCode != 0\nperiodic_release = NumJobStarts < 5", "periodic_release = "},
      {"periodic_remove = JobStatus == 2 && time() - EnteredCurrentStatus > 9", "allowed_execute_duration"},
      {"concurrency_limits = db", "db_LIMIT = number"},
      {"request_gpus = 1\nrequire_gpus = Capability > 8", "require_gpus is not supported"},
      {"cron_hour = 0", "sbatch --begin"}};
  for (const auto& [lines, words] : cases)
    EXPECT_THAT(check(lines), AllOf(::testing::StartsWith("2"), HasSubstr(words))) << lines;
  EXPECT_THAT(check("", "VARS a noop_job=\"true\""), HasSubstr("noop_job is not supported; use NOOP"));
}

TEST_F(DagPolicy, ADurationLimitsTheJobAlone) {
  write("a.sub", "executable = /bin/sleep\narguments = 300\nallowed_execute_duration = 1\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub\nJOB b a.sub\nSCRIPT POST b say 0 $SUCCESS", "--cores 2"), "1 False");
  EXPECT_EQ(task("a")["state"], "failed");
}

TEST_F(DagPolicy, MaxRetriesRepeatsTheJobWithinEachTry) {
  write("a.sub", "executable = say\narguments = 1 j$(RETRY)\nmax_retries = 1\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub\nRETRY a 1\nSCRIPT PRE a say 0 pre"), "1 pre j0 j0 pre j1 j1");
}

TEST_F(DagPolicy, MaxMaterializeLimitsANodesJobs) {
  write_lone_job("max_materialize = 1\nqueue 3\n");
  EXPECT_EQ(run("JOB a a.sub", "--cores 3"), "0 x x x");
}

TEST_F(DagPolicy, AConcurrencyLimitHoldsInSubDagsToo) {
  write_lone_job("concurrency_limits = DB:2\nqueue $(n:1)\n");
  write("limits", "DB_LIMIT = 3\n");
  write("in.dag", "JOB a a.sub\nVARS a n=\"2\"\n");
  EXPECT_EQ(run("CONFIG limits\nJOB a a.sub\nSUBDAG EXTERNAL s in.dag", "--cores 3"), "0 x x x");
}

TEST_F(DagPolicy, AConfigMayLimitNodesOrAppendVariables) {
  write_lone_job("queue\n");
  write("config", "DAGMAN_MAX_JOBS_SUBMITTED = 1\nDAGMAN_DEFAULT_APPEND_VARS = True\nDAGMAN_VERBOSITY = 3\n");
  EXPECT_EQ(run("JOB a a.sub\nJOB b a.sub\nCONFIG config", "--cores 2"), "0 x x");
  write("a.sub", "executable = say\nv = file\nw = file\narguments = 0 $(v) $(w)\nqueue\n");
  EXPECT_EQ(run("JOB a a.sub\nVARS a v=\"dag\"\nVARS a PREPEND w=\"dag\"\nCONFIG config"), "0 dag file");
}

TEST_F(DagPolicy, AConfigIsRefusedOnlyWhereItWouldChangeAResult) {
  write("config", "# As before 8.5\nDAGMAN_ALWAYS_RUN_POST = True\n");
  EXPECT_EQ(check("", "CONFIG config\nSCRIPT POST a say"), "0");
  EXPECT_THAT(check("", "CONFIG config\nSCRIPT POST a say\nSCRIPT PRE a say"),
              HasSubstr("config:2: dagman_always_run_post = true is not supported"));
}

}  // namespace
}  // namespace weft::test
