#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// A task's key in the record, and digests of its definition. Its needs, retries and estimate are left out.
/// The record stores these values, so never change how they are made.
struct Signature {
  /// Call it before the task is expanded, because expansion changes the task.
  static Signature of(const Workflow& workflow, TaskId task, const std::string& workflow_name);

  /// It is made from the paths of the task's shared outputs, or else from its step and variables. A task that
  /// is only renamed therefore keeps its result.
  std::uint64_t key = 0;
  /// The task that reads a sub-workflow and the end tasks of its iterations all share this value.
  std::uint64_t family = 0;
  /// It covers the command, the paths that it has as variables, and the `when`, `until` and `setup` scripts.
  std::uint64_t command = 0;
  /// It covers the folder, the outputs and the sources of an expansion.
  std::uint64_t setting = 0;
  std::uint64_t variables = 0;
};

/// Gives the task's `env` and `foreach` variables, each once. WEFT_FOLDER is left out, so that moving the
/// workflow changes nothing.
Variables defining_variables(const Workflow& workflow, TaskId task);
std::uint32_t short_digest_of(const Variables::value_type& variable);

}  // namespace weft
