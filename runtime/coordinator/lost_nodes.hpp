#pragma once

#include "runtime/coordinator/run_context.hpp"
#include "runtime/wire/timing.hpp"

namespace weft {

/// Tries to start new agents on lost nodes, and notices when the run cannot go on without them.
class LostNodes {
 public:
  LostNodes(RunContext& run, const wire::Timing& timing) : run_(&run), node_timeout_(timing.node_timeout) {}

  void on_lost(NodeId node);
  void on_back(NodeId node) { absences_.erase(node); }
  /// Tries again ever less often, and soon only if it must, because the old agent may return with its files.
  void restart_agents_if_due();
  /// Gives a task that only lost nodes can run, once the run has waited long enough with nothing else to do.
  std::optional<TaskId> task_to_give_up_on();

 private:
  struct Absence {
    Seconds since{0};
    /// How many new agents have been tried on the node.
    int tries = 0;
    Seconds last_try = -kNever;
  };

  Seconds grace_period() const { return node_timeout_ * 4; }

  RunContext* run_;
  Seconds node_timeout_;
  std::map<NodeId, Absence> absences_;
  Seconds last_progress_{0};
};

}  // namespace weft
