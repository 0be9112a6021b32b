#pragma once

#include "formats/workflow/member_template.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// Gives the sweeps' globs and tables their paths, and reads the tables that need not wait for a task. If
/// there is an `expansion_input`, it reads nothing and fills every sweep from that.
void read_sweep_sources(Workflow& workflow, IdVector<StepId, MemberTemplate>& templates, const Origin& origin,
                        const ExpansionInput* expansion_input);

}  // namespace weft::formats
