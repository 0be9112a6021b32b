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

/// An edge as its parent sees it.
struct Arc {
  TaskId child{};
  EdgeId edge{};
};

/// The tasks' dependencies, indexed in both directions.
///
/// Its vertices are the tasks and, numbered after them, any joins. A join stands for an edge from each of its
/// parents to each of its children, with the files on that parent's edge to the join. So many tasks can wait
/// for many others at the cost of their sum. A join's neighbours are all tasks.
class Graph {
 public:
  Graph() = default;
  /// Edges between the same two vertices merge into one.
  Graph(std::size_t task_count, std::vector<Edge> edges, std::size_t join_count = 0);

  std::size_t vertex_count() const { return vertex_count_; }
  IdRange<TaskId> vertices() const { return IdRange<TaskId>(vertex_count_); }
  bool is_join(TaskId vertex) const { return index_of(vertex) >= task_count_; }

  std::span<const Edge> edges() const { return edges_; }
  EdgeId id_of(const Edge& edge) const { return static_cast<EdgeId>(&edge - edges_.data()); }
  const Edge& edge(Arc arc) const { return edges_[index_of(arc.edge)]; }
  /// By parent, so joins come last.
  std::span<const Edge> parents(TaskId vertex) const { return group_of(vertex, edges_, first_parent_); }
  /// By child.
  std::span<const Arc> children(TaskId vertex) const { return group_of(vertex, arcs_, first_child_); }

  /// To an edge that exists.
  void add_bytes(TaskId parent, TaskId child, double bytes, bool are_local);

  /// The tasks that this one waits for, directly or through a join, each once.
  std::vector<TaskId> awaited_by(TaskId task) const;
  /// The sum of that over all tasks.
  std::size_t dependency_count() const;

  /// Parents before children. Leaves out the vertices on or after a cycle.
  const std::vector<TaskId>& order() const { return order_; }
  /// The same without the joins.
  std::vector<TaskId> task_order() const;
  /// Tasks of which each waits for the next and the last for the first; empty if there is no cycle.
  std::vector<TaskId> find_cycle() const;

 private:
  using Starts = std::vector<std::uint32_t>;

  template <class T>
  static std::span<const T> group_of(TaskId vertex, const std::vector<T>& items, const Starts& starts) {
    return {items.data() + starts[index_of(vertex)], items.data() + starts[index_of(vertex) + 1]};
  }
  Starts group_starts(TaskId Edge::* end) const;
  void sort_topologically();
  std::vector<TaskId> parents_of_all(const std::vector<TaskId>& joins) const;

  std::size_t task_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::vector<Edge> edges_;  // by child, then parent
  std::vector<Arc> arcs_;    // by parent, then child
  Starts first_parent_;
  Starts first_child_;
  std::vector<TaskId> order_;
};

}  // namespace weft
