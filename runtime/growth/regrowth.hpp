#pragma once

#include "runtime/growth/splice.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Repeats the expansions that the run's journal records, which gives the workflow that the run ended with.
/// `on_grown` is called after each batch of them, in which no task is both added and expanded.
void regrow(Workflow& workflow, const RunStatus& run,
            const std::function<void(const Splicing&)>& on_grown = {});

}  // namespace weft
