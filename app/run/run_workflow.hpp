#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "app/run/run_result.hpp"
#include "app/sites/local_agents.hpp"

namespace weft::app {

/// Runs a workflow to its end, in the Slurm allocation around this process or else on this machine. Throws an
/// InputError to refuse it. SIGINT or SIGTERM cancels the run.
RunResult run_workflow(const std::string& path, RunConfig config, const LocalAgents& local,
                       Observer& observer);

}  // namespace weft::app
