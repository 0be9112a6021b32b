#pragma once

#include "formats/workflow/origin.hpp"
#include "formats/workflow/step_yaml.hpp"

namespace weft {

/// Gives the sweeps' globs and tables their paths, and reads the tables that need not wait for a task. With a
/// `reading`, that is what all their sources held.
void read_sweep_sources(Workflow& workflow, IdVector<StepId, MemberTemplate>& templates, const Origin& origin,
                        const ExpansionInput* expansion_input);

}  // namespace weft
