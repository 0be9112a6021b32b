// What the history keeps of a driver's jobs, and the tasks that the next run is expected to have by that.
#pragma once

#include "runtime/capture/captured_jobs.hpp"
#include "runtime/growth/splice.hpp"

namespace weft::capture {

/// The outline is empty if it would be too large.
Outline outline_of(const CapturedJobs& jobs);
/// This is all that is known of a driver that has never run.
Outline outline_of_script();

/// Adds the outline's jobs to the driver. It leaves out the rest once `admit` refuses one.
void add_expected_jobs(const Outline& outline, TaskId driver, const Admit& admit, Workflow& whole);

}  // namespace weft::capture
