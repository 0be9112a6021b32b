#pragma once

#include <string>

#include "base/os/process.hpp"
#include "cli/flags/plan_flags.hpp"
#include "runtime/wire/timing.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/workflow.hpp"

namespace weft::cli {

/// The options that `weft run`, `weft submit` and `sbatch --dag-*` share.
struct RunOptions : SearchFlags {
  std::string algorithm = "auto";
  std::string platform;
  std::string run_dir;
  std::string local_dir;
  std::string log_level = "info";
  std::string replan;
  std::string replay_scale;
  std::string node_timeout;
  std::string mode;
  std::string max_jobs;
  std::string give_back;
  std::string plan;
  bool replay = false;
  bool resume = false;
  bool no_resume = false;

  /// Takes the workflow's `resume`, unless a flag says otherwise.
  void take_default_from(const Workflow& workflow) { resume = resume || (workflow.resumes && !no_resume); }

  /// It reads the saved plan, if there is one.
  PlanOptions planning() const;
  Policy policy() const { return policy_from(algorithm, replan); }
  wire::Timing timing() const;
  bool tasks_are_jobs() const { return mode == "jobs"; }
  std::size_t most_jobs() const;
  bool gives_back() const { return is_on("--give-back", give_back); }
  /// Of the nodes that the run has for itself.
  BillingMode billing_mode() const;
  /// Empty unless it is a replay.
  std::optional<double> scale_of_replay() const;
  void declare(Flags& flags);
  void take_from(const sbatch::CommandLine& line);
  /// Throws an InputError for a value that is not among the choices.
  void validate() const;
  /// As flags for a process that may start in another folder.
  os::Arguments as_flags() const;
};

}  // namespace weft::cli
