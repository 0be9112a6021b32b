#pragma once

#include "weft/recipes/job.hpp"

namespace weft::app {

/// Names the study, adds the files that its command names to its inputs, and chooses a new folder for its
/// results if it has none. Throws an InputError if that folder is in use.
void complete_study(client::Job& job);

}  // namespace weft::app
