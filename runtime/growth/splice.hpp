#pragma once

#include <functional>
#include <span>

#include "weft/model/workflow.hpp"

namespace weft {

struct ExpansionRequest {
  TaskId task{};
  ExpansionInput expansion_input;
};

struct Splicing {
  struct Refusal {
    TaskId task{};
    /// `declined` for an empty sweep, else `bad_workflow`.
    Outcome outcome{};
    std::string cause;
  };

  /// The readings that were taken in.
  std::vector<ExpansionRequest> taken;
  std::vector<Refusal> refused;
  /// The readers, and the sweeps that grew with them.
  std::vector<TaskId> spent;
  /// The first task of each piece that was added.
  std::vector<TaskId> fragments;
};

/// Sees each piece before it is added. It may change its steps, or throw an InputError.
using Admit = std::function<void(Workflow&)>;

/// Puts what each task has read in that task's place. The tasks and files that were there keep their numbers.
/// It takes a pass over the whole workflow, however many the readings are.
Splicing splice(Workflow& whole, std::vector<ExpansionRequest> expansion_inputs, const Admit& admit);

}  // namespace weft
