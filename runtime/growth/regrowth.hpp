#pragma once

#include "runtime/growth/splice.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Grows the workflow by all that the run has read, so that it is the one that the run ended with. `on_grown`
/// is called after each wave of readings.
void regrow(Workflow& workflow, const RunStatus& run,
            const std::function<void(const Splicing&)>& on_grown = {});

}  // namespace weft
