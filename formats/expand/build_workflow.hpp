#pragma once

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// Expands steps into tasks, and their names and paths into a checked graph. `workflow` holds the steps, and
/// `templates` the rest of each. Throws a FileError with the mistakes that it found.
void build_workflow(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                    std::shared_ptr<const Origin> origin, Extent extent);

}  // namespace weft::formats
