#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/coordinator/start_orders.hpp"

namespace weft {

/// Follows the second attempts of tasks that lag. The journal and the record of results hold one attempt of a
/// task at a time, so a second one enters them only if the first ends with no result.
///
/// A result is held back until the other attempt is over. A reader's copy of a file could otherwise arrive on
/// a node where the loser still writes that path, or is about to remove it.
class SecondAttempts {
 public:
  /// The end of a task's open attempt, which the caller must now record.
  struct Due {
    NodeId node{};
    wire::AttemptReport report;
  };

  SecondAttempts(RunContext& run, StartOrders& start_orders) : run_(&run), start_orders_(&start_orders) {}

  ResultKeeper::AttemptPlan begin(const StartAttempt& start, results::Placement placement);
  bool has(TaskId task) const { return !entries_.empty() && entries_.contains(task); }
  /// Whether that is a second attempt, which has not been reported yet.
  bool is_running(Attempt attempt, NodeId node) const;
  std::optional<Due> on_ended(const wire::AttemptReport& report);
  /// Call this before the node's other attempts are ended.
  std::vector<Due> on_node_lost(NodeId node);

  /// Says whether the report of a task's open attempt must wait for a second one to be over.
  bool hold_back(NodeId node, const wire::AttemptReport& first);

  // For these, the task must have a second attempt.
  /// An attempt that has left the task to its second is no failure.
  void excuse(AttemptEnded& first) const;
  /// The first has ended, and the engine has put the second in its place.
  std::optional<Due> replace_first(TaskId task);

 private:
  struct Entry {
    StartAttempt start;
    ResultKeeper::SecondAttempt planned;
    std::optional<Due> first_result;
    std::optional<Due> second_result;
  };

  /// Gives the first attempt's result, if that was waiting.
  std::optional<Due> discard(TaskId task, const std::string& why);
  void remove_outputs(TaskId task, NodeId node);
  void tell(TaskId task, const std::string& what);

  RunContext* run_;
  StartOrders* start_orders_;
  std::map<TaskId, Entry> entries_;
};

}  // namespace weft
