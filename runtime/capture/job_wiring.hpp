#pragma once

#include <span>
#include <unordered_map>

#include "runtime/capture/capture.pb.h"
#include "runtime/growth/graph_draft.hpp"
#include "runtime/growth/splice.hpp"

namespace weft::capture {

/// Adds tasks for captured jobs to a workflow. Their edges only tell the planner the order, and JobWaits
/// decides which run.
class JobWiring {
 public:
  /// `admit` sees each new step in a workflow of its own.
  JobWiring(Workflow& whole, Admit admit);

  /// Gives the step as it would be added. Throws an InputError if `admit` refuses it.
  static Step admitted_step(const Kind& kind, const Step& driver, const Admit& admit);

  /// The driver waits for the new task, whose name follows its own.
  TaskId add(TaskId driver, const Kind& kind, const std::string& name, Variables variables = {});
  void add_waits(std::span<const TaskId> parents, std::span<const TaskId> children);
  void finish() &&;

 private:
  Workflow* whole_;
  Admit admit_;
  GraphDraft graph_;
  std::unordered_map<std::size_t, StepId> steps_;
};

/// Removes the edges into these tasks.
void forget_waits(Workflow& whole, const std::vector<TaskId>& sorted_tasks);

}  // namespace weft::capture
