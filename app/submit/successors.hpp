#pragma once

#include "app/config/weft_arguments.hpp"
#include "app/run/execution.hpp"

// A submitted run goes on in another job when its own can go no further.
namespace weft::app {

/// The job that can go no further.
struct Predecessor {
  LockedRun* run;
  SubmittedWorkflow submitted;
  std::string job_id;
};

// If Slurm takes no successor, these leave the run for its user to resume.

void go_on_without_nodes(const Predecessor& job, const std::vector<std::string>& dead, Observer& observer);
/// It fails the run instead if the job made no progress, and no other job could have more time.
void go_on_after_time_limit(const Predecessor& job, const Execution::TimeUp& time_up, Observer& observer);

}  // namespace weft::app
