#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "app/planning/run_planning.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::app {

/// Tells the user what the job asks for, what is predicted, and what to doubt.
void announce_job(const Workflow& workflow, const RunPlan& plan, const slurm::Request& request,
                  Observer& observer);

/// Says that no job meets the request's objectives, and shows the nearest.
std::string missed_objectives_text(const slurm::NodeChoice& nearest, const slurm::Request& request,
                                   RunMode mode);

}  // namespace weft::app
