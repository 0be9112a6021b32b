#pragma once

#include "app/observer.hpp"
#include "app/remote/remote_run.hpp"
#include "base/os/host.hpp"
#include "weft/recipes/job.hpp"

// A study times one program at several sizes.
namespace weft::app {

struct StudyResult {
  Scaling scaling;
  client::Tally run;
  /// This is the study's folder on this machine.
  os::Path folder;

  /// Gives null if no task failed. A time-out is no failure, as the user asked for it.
  const client::Failure* first_failure() const;
  bool went_well() const;
};

struct StudyConfig {
  /// A study on this machine or its cluster runs this program.
  os::Path weft_program = os::this_program();
  HostConfig host;
  /// The study runs on this machine even where there is Slurm.
  bool is_local = false;
};

/// Runs a study to its end. If that is on another host, it calls `on_update` after each poll.
StudyResult run_study(client::Job job, const StudyConfig& config, const client::Tasks::Observer& on_update,
                      Observer& observer);

/// Gives what a study has found so far. `typed` is its folder or its id.
StudyResult earlier_study(const HostConfig& host, const std::string& typed);

}  // namespace weft::app
