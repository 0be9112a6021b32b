#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "weft/model/resources.hpp"
#include "weft/model/workflow/batch_settings.hpp"
#include "weft/model/workflow/constraint.hpp"
#include "weft/model/workflow/estimate.hpp"
#include "weft/model/workflow/rules.hpp"

namespace weft {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Text for bash, or a program and its arguments.
using Command = std::variant<std::string, std::vector<std::string>>;

/// The factors by which a retry raises the memory or the timeout, if the attempt before it ran out of that.
struct Escalation {
  float memory = 2;
  float timeout = 1;
};

/// One entry of a workflow file: a single task, or all that the members of a sweep share.
struct Step {
  std::string name;
  int line = 0;
  Command command;
  Variables env;
  Resources needs;
  Constraint constraint;
  Estimate estimate;
  int retries = 0;
  std::optional<Seconds> timeout;
  /// The delay before the first retry. It doubles with each further one.
  Seconds retry_delay{1};
  Escalation escalation;
  /// The task takes its `needs` on each of this many nodes at once.
  int nodes = 1;
  /// A hash of the file that defines the step. It is set only if the step was added during the run.
  std::size_t file_hash = 0;
  // These are pointers because few steps have them.
  std::shared_ptr<const BatchSettings> batch;
  std::shared_ptr<const Rules> unusual_rules;

  const Rules& rules() const {
    static const Rules kUsual;
    return unusual_rules ? *unusual_rules : kUsual;
  }
  /// These come from the key `partition`, or else from its script's -p.
  const std::vector<std::string>& partitions() const {
    return rules().partitions.empty() && batch ? batch->partitions : rules().partitions;
  }
  /// This comes from the key `checkpoint`, or else from its script's --signal.
  const Checkpoint& checkpoint() const {
    return !rules().checkpoint.is_set() && batch && !batch->is_wrapped ? batch->time_warning
                                                                       : rules().checkpoint;
  }
};

}  // namespace weft
