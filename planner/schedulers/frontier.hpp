#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "weft/model/graph.hpp"

namespace weft {

/// Tracks which tasks are ready: not taken, with all their parents taken.
class Frontier {
 public:
  explicit Frontier(const Graph& graph);

  bool is_ready(TaskId task) const { return untaken_parents_[task] == 0; }

  /// Calls `on_ready` with each child that this makes ready.
  template <class OnReady>
  void take(TaskId task, OnReady on_ready) {
    untaken_parents_[task] = kTaken;
    for (const Edge* edge : graph_->children(task)) {
      if (--untaken_parents_[edge->child] == 0) on_ready(edge->child);
    }
  }

 private:
  static constexpr std::size_t kTaken = -1;

  const Graph* graph_;
  PerTask<std::size_t> untaken_parents_;
};

/// Hands out the ready task of highest rank; of equals, the first in the file.
class RankedFrontier {
 public:
  /// A task's rank is read when it becomes ready, so a scheduler may fill it in until then.
  RankedFrontier(const Graph& graph, const PerTask<Seconds>& ranks);

  std::optional<TaskId> best();
  bool is_ready(TaskId task) const { return frontier_.is_ready(task); }
  void take(TaskId task);

 private:
  struct Entry {
    double rank;
    TaskId task;
    bool operator<(const Entry& other) const {
      return rank != other.rank ? rank < other.rank : task > other.task;
    }
  };

  void offer(TaskId task);

  Frontier frontier_;
  const PerTask<Seconds>* ranks_;
  std::priority_queue<Entry> ready_;
};

/// Every task, always the ready one of highest rank next.
std::vector<TaskId> in_rank_order(const Graph& graph, const PerTask<Seconds>& ranks);

}  // namespace weft
