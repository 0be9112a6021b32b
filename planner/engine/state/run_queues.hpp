#pragma once

#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft::engine {

/// A task's place in the order of priority. The lowest comes first.
using Rank = std::uint32_t;

enum class Stage : std::uint8_t {
  /// It waits for its parents.
  waiting,
  /// It is ready, but is held or has no node yet.
  unplaced,
  /// Its inputs are on their way to its node.
  fetching,
  ready,
  /// It is running, or has ended.
  unqueued,
};

/// Each node's queue: where and in what order the tasks are to run, and how near each is to starting.
class RunQueues {
 public:
  /// All tasks are `waiting`.
  RunQueues(const Costs& costs, const Plan& plan);

  /// No task may be ready or fetching. The new tasks come last, and wait on any node that can run them.
  void grow(const Costs& grown);

  const Slot& slot(TaskId task) const { return slots_[task]; }
  NodeId node_of(TaskId task) const { return slots_[task].node; }
  Rank rank_of(TaskId task) const { return entries_[task].rank; }
  Stage stage(TaskId task) const { return entries_[task].stage; }
  /// The tasks by priority. It includes every task that has not ended.
  const std::vector<TaskId>& order() const { return order_; }

  const std::set<Rank>& ready_on(NodeId node) const { return node_queues_[node].ready; }
  const std::set<Rank>& fetching_on(NodeId node) const { return node_queues_[node].fetching; }
  /// What the tasks that are ready or fetching there need in all.
  const Resources& promised_on(NodeId node) const { return node_queues_[node].promised; }
  /// The first task there that is not ready.
  std::optional<TaskId> first_awaited_on(NodeId node);

  std::span<const NodeId> partners_of(TaskId task) const;
  /// The ranks of the first gangs that wait for this node as a partner. A gang is a task that spans nodes.
  /// The limit bounds the work of one decision; later gangs come into view once these have started.
  auto gangs_on(NodeId node) const {
    constexpr int kMostGangsWeighed = 64;
    return node_queues_[node].partnered | std::views::take(kMostGangsWeighed);
  }
  void set_partners(TaskId task, std::vector<NodeId> partners);

  void set_stage(TaskId task, Stage stage);
  /// The task must not be ready or fetching.
  void set_slot(TaskId task, const Slot& slot) { slots_[task] = slot; }
  /// No task may be ready or fetching.
  void set_order(std::vector<TaskId> order);

 private:
  struct Entry {
    Rank rank = 0;
    Stage stage = Stage::waiting;
  };
  struct Queue {
    /// The lowest rank is at the back. It may still list tasks that have stopped waiting.
    std::vector<Rank> waiting;
    std::set<Rank> fetching;
    std::set<Rank> ready;
    std::set<Rank> partnered;
    Resources promised{.cores = 0};
  };

  void list_with_partners(TaskId task, bool is_listed);

  const Costs* costs_;
  Schedule slots_;
  PerTask<Entry> entries_;
  std::vector<TaskId> order_;
  PerNode<Queue> node_queues_;
};

/// Sorts tasks, which must come parents first, by their starts.
void sort_by_start(std::vector<TaskId>& tasks, const Schedule& schedule);

}  // namespace weft::engine
