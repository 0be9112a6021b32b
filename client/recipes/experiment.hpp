#pragma once

#include "client/recipes/job_parts.hpp"

namespace weft::client {

/// A task for each size and round, one after another, each in a folder of its own under sizes/ with links to
/// the inputs. It adds the study's file and flags to the bundle.
Document experiment_tasks(const Recipe& recipe, const JobScripts& scripts, const Destination& destination,
                          Bundle& bundle);

}  // namespace weft::client
