#pragma once

#include "weft/formats/origin.hpp"
#include "weft/formats/step_yaml.hpp"

namespace weft {

/// Gives the sweeps' globs and tables their paths, and reads the tables that need not wait for a task. With a
/// `reading`, that is what all their sources held.
void read_sweep_sources(Workflow& workflow, IdVector<StepId, MemberTemplate>& templates, const Origin& origin,
                        const Reading* reading);

}  // namespace weft
