#pragma once

#include "runtime/capture/job_waits.hpp"
#include "weft/model/workflow/step.hpp"

namespace weft {

/// Describes a job for squeue, sacct and scontrol.
capture::JobView view_of(const capture::CapturedJobs& jobs, capture::JobWaits& waits, std::size_t place,
                         const Step& step);

}  // namespace weft
