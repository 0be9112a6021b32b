#pragma once

#include "runtime/growth/splice.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// Tells `expand_as_expected` how the workflow is likely to grow.
struct ExpectedExpansion {
  /// Given a task's name, it says what the task would read if it were ready now, or what it read in an
  /// earlier run.
  std::function<std::optional<ExpansionInput>(const std::string&, const DeferredExpansion&)>
      expansion_input_of;
  Admit admit = [](Workflow&) {};
  /// Gives the steps their estimates and branch scenarios.
  std::function<void(Workflow&)> estimate = [](Workflow&) {};
};

struct ExpectedWorkflow {
  /// It leaves out the tasks that are up to date.
  Workflow workflow;
  /// The errors in the expansions that could not be added.
  std::vector<std::string> mistakes;
  /// The error for a sub-workflow that includes itself without end, if there is one.
  std::string endless;
};

/// Expands the workflow as it is likely to grow, for a prediction. `reruns` may be empty.
ExpectedWorkflow expand_as_expected(Workflow whole, PerTask<RerunDecision> reruns,
                                    const ExpectedExpansion& expectation);

}  // namespace weft
