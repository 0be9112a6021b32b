// Finds how the tasks that are made of a DAGMan file belong together.
#pragma once

#include <optional>
#include <string>

#include "weft/model/workflow.hpp"

namespace weft {

/// Gives the task that ends the task's sub-DAG, or nothing in the outermost DAG. A job counts as its node.
std::optional<TaskId> dag_around(const Workflow& workflow, TaskId task);

/// Gives the node for a part of one of its tries. Any other task stands for itself.
TaskId node_of_part(const Workflow& workflow, TaskId task);

/// Gives a task's name as it is in the first try of each node around it.
std::string without_retries(std::string name);

/// Whether an abort of the DAG that `dag` ends cancels the task.
bool is_cancelled_by_abort(const Workflow& workflow, TaskId task, std::optional<TaskId> dag);

inline bool is_part_of_try(const Rules& rules) {
  return rules.dag_part == DagPart::pre || rules.dag_part == DagPart::body || rules.dag_part == DagPart::post;
}

}  // namespace weft
