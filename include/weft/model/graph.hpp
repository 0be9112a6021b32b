#pragma once

#include <optional>
#include <span>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/trigger.hpp"

namespace weft {

/// The number and total size of some files.
struct Payload {
  double files = 0;
  double bytes = 0;
};

/// A dependency, with the files that the parent writes and the child reads.
struct Edge {
  TaskId parent{};
  TaskId child{};
  Payload all;
  /// The part of `all` that is node-local.
  Payload local;
};

/// An edge as its parent sees it.
struct Arc {
  TaskId child{};
  EdgeId edge{};
};

/// A list of edges and their kinds, from which a Graph is built.
struct Wiring {
  std::vector<Edge> edges;
  std::vector<EdgeKinds> edge_kinds;

  void add(const Edge& edge, EdgeKinds why) {
    edges.push_back(edge);
    edge_kinds.push_back(why);
  }
};

/// The tasks' dependencies, indexed in both directions.
///
/// Its vertices are the tasks and, numbered after them, any joins. A join replaces an edge from each of its
/// parents to each of its children, and those children read the files on the edges into it. So m tasks can
/// wait for n others with m + n edges. A join's parents and children are always tasks.
class Graph {
 public:
  Graph() = default;
  /// Edges between the same two vertices merge into one.
  Graph(std::size_t task_count, std::vector<Edge> edges, std::size_t join_count = 0);
  /// Builds a graph whose edges have kinds, and which is therefore not plain.
  Graph(std::size_t task_count, const Wiring& wiring, std::size_t join_count);

  std::size_t vertex_count() const { return vertex_count_; }
  IdRange<TaskId> vertices() const { return IdRange<TaskId>(vertex_count_); }
  bool is_join(TaskId vertex) const { return index_of(vertex) >= task_count_; }

  std::size_t number_of_join(TaskId join) const { return index_of(join) - task_count_; }

  std::span<const Edge> edges() const { return edges_; }
  EdgeId id_of(const Edge& edge) const { return static_cast<EdgeId>(&edge - edges_.data()); }
  const Edge& edge(Arc arc) const { return edges_[index_of(arc.edge)]; }
  /// They are sorted by parent, so joins come last.
  std::span<const Edge> parents(TaskId vertex) const { return group_of(vertex, edges_, first_parent_); }
  /// They are sorted by child.
  std::span<const Arc> children(TaskId vertex) const { return group_of(vertex, arcs_, first_child_); }

  /// In a plain graph, every task simply waits for all its parents to succeed.
  bool is_plain() const { return is_plain_; }
  /// The kinds on the edges into a join apply to all its children.
  EdgeKinds edge_kinds(const Edge& edge) const {
    return is_plain() ? EdgeKind::after : edge_kinds_[index_of(id_of(edge))];
  }
  void set_edge_kinds(const Edge& edge, EdgeKinds edge_kinds) {
    edge_kinds_[index_of(id_of(edge))] = edge_kinds;
  }
  /// Gives the task that ends the innermost sub-workflow that `task` is part of.
  std::optional<TaskId> enclosing_end(TaskId task) const;
  Wiring wiring() const { return {edges_, edge_kinds_}; }
  /// Gives null if there is no such edge.
  const Edge* find_edge(TaskId parent, TaskId child) const;

  /// The edge must exist.
  void add_bytes(TaskId parent, TaskId child, double bytes, bool are_local);

  /// Lists each task that this one waits for, directly or through a join, once.
  std::vector<TaskId> awaited_by(TaskId task) const;
  /// Gives the total size of `awaited_by` over all tasks.
  std::size_t dependency_count() const;

  /// Gives the vertices with parents before children. It leaves out those on or after a cycle.
  const std::vector<TaskId>& order() const { return order_; }
  /// Like `order`, without the joins.
  std::vector<TaskId> task_order() const;
  /// Gives tasks that each wait for the next, and the last for the first. It is empty if there is no cycle.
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

  bool is_plain_ = true;
  std::size_t task_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::vector<Edge> edges_;            // by child, then parent
  std::vector<EdgeKinds> edge_kinds_;  // by edge
  std::vector<Arc> arcs_;              // by parent, then child
  Starts first_parent_;
  Starts first_child_;
  std::vector<TaskId> order_;
};

}  // namespace weft
