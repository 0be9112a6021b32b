#pragma once

#include <filesystem>
#include <set>
#include <string_view>

#include "formats/workflow/origin.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// Throws a FileError with the file's mistakes.
Workflow parse_workflow_yaml(const std::shared_ptr<const Origin>& origin);

// These two return a workflow with the names and paths of its own file. The caller makes it part of another.
Workflow parse_sub_workflow(const std::shared_ptr<const Origin>& origin);
/// Reads only the named steps, given what their globs and tables held. The result has no tasks if one of
/// those was empty.
Workflow parse_sweeps(const std::shared_ptr<const Origin>& origin, const std::set<std::string_view>& steps,
                      const ExpansionInput& expansion_input);

}  // namespace weft::formats
