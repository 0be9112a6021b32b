// A script that the user gives in place of a workflow.
#pragma once

#include "base/os/process.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// Gives the text of a workflow, for the current folder, whose only task has the script as its driver.
std::string workflow_for_script(const os::Path& script);

/// If the workflow is only a driver, this gives those of its script's #SBATCH options that concern the whole
/// run, except the ones that the user's `flags` or SBATCH_* variables set.
os::Arguments run_flags_in_script(const Workflow& workflow, const os::Arguments& flags);

/// Doubles each dollar sign, so that a workflow reads the text as it is.
std::string without_variables(std::string_view text);

}  // namespace weft::app
