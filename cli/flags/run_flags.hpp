#pragma once

#include "app/config/run_config.hpp"
#include "app/sites/local_agents.hpp"
#include "cli/flags/parameter_flags.hpp"
#include "cli/flags/search_flags.hpp"
#include "slurm/syntax/command_line.hpp"

namespace weft::cli {

/// Holds the flags of a run as typed. slurm/syntax/protocol.hpp has their names and help texts.
struct RunFlags : SearchFlags {
  std::string run_dir;
  std::string local_dir;
  std::string log_level = "info";
  std::string replan;
  std::string replay_scale;
  std::string node_timeout;
  std::string mode;
  std::string max_jobs;
  std::string max_nodes;
  std::string give_back;
  std::string plan;
  std::vector<std::string> targets;
  std::vector<std::string> forced;
  std::vector<std::string> only;
  ParameterFlags parameters;
  bool dry_run = false;
  bool replay = false;
  bool resume = false;
  bool no_resume = false;
  /// The user typed them in their --dag-* forms.
  bool is_from_sbatch = false;

  void declare(Flags& flags);
  /// Takes them from sbatch's --dag-* options instead.
  void take_from(const sbatch::CommandLine& line);
  /// Throws an InputError for a bad value. app::to_flags is the reverse.
  app::RunConfig config() const;
};

/// Declares --agents and --cores.
void declare_local_agents(Flags& flags, app::LocalAgents& local);

}  // namespace weft::cli
