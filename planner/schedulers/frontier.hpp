#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "weft/model/graph.hpp"

namespace weft {

template <class T>
using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

/// The ready list of list scheduling. A task is ready when it has not been taken, and all its parents have.
class Frontier {
 public:
  explicit Frontier(const Graph& graph);

  bool is_ready(TaskId task) const { return untaken_parents_[task] == 0; }

  /// Calls `on_ready` with each child that this makes ready.
  template <class OnReady>
  void take(TaskId task, OnReady on_ready) {
    untaken_parents_[task] = kTaken;
    for (const Arc arc : graph_->children(task)) {
      if (--untaken_parents_[arc.child] == 0) on_ready(arc.child);
    }
  }

 private:
  static constexpr std::uint32_t kTaken = -1;

  const Graph* graph_;
  PerTask<std::uint32_t> untaken_parents_;
};

/// Hands out the ready task of highest rank, and breaks ties by the order in the file. A parent nearly always
/// outranks its children, so this walks a sorted list, and keeps a heap only for the tasks that were not
/// ready when the walk reached them.
class RankedFrontier {
 public:
  RankedFrontier(const Graph& graph, const PerTask<Seconds>& ranks);

  std::optional<TaskId> best();
  /// The second best ready task.
  std::optional<TaskId> runner_up();
  bool is_ready(TaskId task) const { return frontier_.is_ready(task); }
  void take(TaskId task);

  /// Says whether every parent comes before its children in `by_rank`.
  bool ranks_follow(const Graph& graph) const;
  std::vector<TaskId> by_rank() && { return std::move(by_rank_); }

 private:
  Frontier frontier_;
  std::vector<TaskId> by_rank_;
  PerTask<std::uint32_t> position_of_;
  std::uint32_t position_ = 0;
  LeastFirst<std::uint32_t> late_positions_;
};

/// Sorts by falling rank, and breaks ties by the order in the file.
std::vector<TaskId> sorted_by_rank(const PerTask<Seconds>& ranks);

/// A topological order that always takes the ready task of highest rank next.
std::vector<TaskId> in_rank_order(const Graph& graph, const PerTask<Seconds>& ranks);

}  // namespace weft
