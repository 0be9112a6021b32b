#pragma once

#include <string>

#include "runtime/store/run_folder.hpp"

// A job names some nodes even though they have equals, if nothing else would get it the mix of nodes that it
// was planned for. These functions keep it from waiting for those nodes.
namespace weft::app {

/// Drops the pin of a pending job, or moves it to equal nodes that are idle, as its batch script allows.
void release_pin(const std::string& job_id);

/// Leaves a process behind that calls `review_new_pin`, so that sbatch need not wait for Slurm's scheduler.
void arrange_pin_review(const RunFolder& run, const os::Path& weft_program);

/// Waits until Slurm has tried to start the run's new job, and releases its pin if the job still waits.
void review_new_pin(const RunFolder& run);

}  // namespace weft::app
