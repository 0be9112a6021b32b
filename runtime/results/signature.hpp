#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// What the record knows a task by, and digests of how it is defined. Its needs, retries and estimate are no
/// part of that. The record stores these: never change how they are made.
struct Signature {
  /// It must be taken before the task has read its sources, as that changes it.
  static Signature of(const Workflow& workflow, TaskId task, const std::string& workflow_name);

  /// From the paths of its shared outputs, or if it has none from its step and variables. So a task that is
  /// only renamed keeps its result.
  std::uint64_t key = 0;
  /// The same for the task that reads a sub-workflow and those that close its iterations.
  std::uint64_t family = 0;
  /// Its command and all other scripts.
  std::uint64_t command = 0;
  /// Its folder, outputs and sources.
  std::uint64_t setting = 0;
  std::uint64_t variables = 0;
};

/// The task's `env` and `foreach` variables, each once, without one that only says where the workflow lies.
Variables defining_variables(const Workflow& workflow, TaskId task);
std::uint32_t short_digest_of(const Variables::value_type& variable);

}  // namespace weft
