#pragma once

#include "app/observer.hpp"
#include "app/sites/agent_site.hpp"
#include "app/sites/local_agents.hpp"

namespace weft::app {

/// Gives the Slurm allocation around this process, or this machine if there is none or `local` asks for it.
std::unique_ptr<AgentSite> choose_site(const RunConfig& config, const LocalAgents& local, Observer& observer);

}  // namespace weft::app
