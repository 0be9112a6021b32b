#pragma once

#include <span>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/units.hpp"

namespace weft {

/// Some files, by number and total size.
struct Payload {
  double files = 0;
  double bytes = 0;
};

/// A dependency, with the files that the parent writes and the child reads.
struct Edge {
  TaskId parent{};
  TaskId child{};
  Payload all;
  /// Those of `all` that lie on a node's own disk.
  Payload local;
};

/// The tasks' dependencies, indexed in both directions.
class Graph {
 public:
  Graph() = default;
  /// Edges between the same two tasks merge into one.
  Graph(std::size_t task_count, std::vector<Edge> edges);

  std::size_t edge_count() const { return edges_.size(); }
  std::span<const Edge> parents(TaskId task) const;
  std::span<const Edge* const> children(TaskId task) const;
  /// Parents before children. Leaves out the tasks on or after a cycle.
  const std::vector<TaskId>& order() const { return order_; }
  /// Tasks of which each waits for the next and the last for the first; empty if there is no cycle.
  std::vector<TaskId> find_cycle() const;

  // A copy's index would point into the original.
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) = default;
  ~Graph() = default;

 private:
  void sort_topologically();

  std::size_t task_count_ = 0;
  std::vector<Edge> edges_;  // by child, then parent
  std::vector<const Edge*> by_parent_;
  std::vector<std::size_t> first_parent_;
  std::vector<std::size_t> first_child_;
  std::vector<TaskId> order_;
};

}  // namespace weft
