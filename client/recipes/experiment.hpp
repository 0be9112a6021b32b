#pragma once

#include "client/recipes/job_parts.hpp"

namespace weft::client {

/// Makes a task for each size and round. They run one after another, each in its own folder under sizes/ with
/// links to the inputs. It also adds the study's file and flags to the bundle.
Document experiment_tasks(const Recipe& recipe, const JobScripts& scripts, const Destination& destination,
                          Bundle& bundle);

}  // namespace weft::client
