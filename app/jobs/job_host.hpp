#pragma once

#include <string>

#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// This is the batch script of a further job. It starts an agent on each node, and returns when they have
/// ended, when the run has given the job up, or when the run's own job is gone.
void host_further_job(const RunFolder& run, const std::string& name);

}  // namespace weft::app
