#pragma once

#include "runtime/growth/splice.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft {

struct ExpectedExpansion {
  /// What a task would read if it were ready now, or what it read in an earlier run. It is given the task's
  /// name.
  std::function<std::optional<ExpansionInput>(const std::string&, const DeferredExpansion&)>
      expansion_input_of;
  Admit admit = [](Workflow&) {};
  /// Gives the steps their estimates and courses.
  std::function<void(Workflow&)> estimate = [](Workflow&) {};
};

struct ExpectedWorkflow {
  /// Without the tasks that stand.
  Workflow workflow;
  /// What is wrong with the readings that could not be taken in.
  std::vector<std::string> mistakes;
  /// Of those, a sub-workflow that includes itself without end.
  std::string endless;
};

/// The workflow as it is likely to grow, for a prediction. `rerun_decisions` may be empty.
ExpectedWorkflow expand_as_expected(Workflow whole, PerTask<RerunDecision> rerun_decisions,
                                    const ExpectedExpansion& expectation);

}  // namespace weft
