#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "app/sites/local_agents.hpp"
#include "base/os/process.hpp"

namespace weft::app {

/// What a run would do.
struct DryRun {
  struct Entry {
    std::string task;
    std::string reason;
    /// This is empty if it would only be a guess.
    std::optional<Seconds> time;
  };

  std::string name;
  /// Parents come first. This includes the tasks that sweeps and sub-workflows are expected to add.
  std::vector<Entry> tasks;
  std::size_t up_to_date = 0;
  std::size_t left_out = 0;
  Seconds makespan{0};
  bool is_guess = false;
};

/// These write nothing, and throw an InputError where the run would be refused. The first is for `weft run`.
DryRun try_run(const std::string& path, RunConfig config, const LocalAgents& local, Observer& observer);
DryRun try_submission(const std::string& path, RunConfig config, const os::Arguments& sbatch_flags,
                      Observer& observer);

}  // namespace weft::app
