#pragma once

#include "weft/growth/splice.hpp"
#include "weft/resume/verdicts.hpp"

namespace weft {

struct Foresight {
  /// What a task would read if it were ready now, or what it read in an earlier run. It is given the task's
  /// name.
  std::function<std::optional<Reading>(const std::string&, const Opening&)> reading_of;
  Admit admit = [](Workflow&) {};
  /// Gives the steps their estimates and courses.
  std::function<void(Workflow&)> estimate = [](Workflow&) {};
};

struct Foreseen {
  /// Without the tasks that stand.
  Workflow workflow;
  /// What is wrong with the readings that could not be taken in.
  std::vector<std::string> mistakes;
  /// Of those, a sub-workflow that includes itself without end.
  std::string endless;
};

/// The workflow as it is likely to grow, for a prediction. `verdicts` may be empty.
Foreseen foresee(Workflow whole, PerTask<Verdict> verdicts, const Foresight& foresight);

}  // namespace weft
