#pragma once

#include <string>
#include <vector>

#include "runtime/resume/task_numbering.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Gives the variables, as NAME=value, from which the scripts of a DAGMan node learn how its DAG and its jobs
/// have fared. It leaves out those that the task's commands do not mention.
std::vector<std::string> dag_variables(const Workflow& whole, const RunStatus& status, WholeTaskId task,
                                       bool is_aborted);

}  // namespace weft
