#pragma once

#include <span>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/trigger.hpp"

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

/// Edges with their ties, of which a graph is yet to be made.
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
/// Its vertices are the tasks and, numbered after them, any joins. A join stands for an edge from each of its
/// parents to each of its children, with the files on that parent's edge to the join. So many tasks can wait
/// for many others at the cost of their sum. A join's neighbours are all tasks.
class Graph {
 public:
  Graph() = default;
  /// Edges between the same two vertices merge into one.
  Graph(std::size_t task_count, std::vector<Edge> edges, std::size_t join_count = 0);
  /// It is not plain.
  Graph(std::size_t task_count, const Wiring& wiring, std::size_t join_count);

  std::size_t vertex_count() const { return vertex_count_; }
  IdRange<TaskId> vertices() const { return IdRange<TaskId>(vertex_count_); }
  bool is_join(TaskId vertex) const { return index_of(vertex) >= task_count_; }

  std::size_t number_of_join(TaskId join) const { return index_of(join) - task_count_; }

  std::span<const Edge> edges() const { return edges_; }
  EdgeId id_of(const Edge& edge) const { return static_cast<EdgeId>(&edge - edges_.data()); }
  const Edge& edge(Arc arc) const { return edges_[index_of(arc.edge)]; }
  /// By parent, so joins come last.
  std::span<const Edge> parents(TaskId vertex) const { return group_of(vertex, edges_, first_parent_); }
  /// By child.
  std::span<const Arc> children(TaskId vertex) const { return group_of(vertex, arcs_, first_child_); }

  /// Every task simply waits for its parents to succeed.
  bool is_plain() const { return is_plain_; }
  /// A join's children have the ties of its parents.
  EdgeKinds edge_kinds(const Edge& edge) const {
    return is_plain() ? EdgeKind::after : edge_kinds_[index_of(id_of(edge))];
  }
  void set_edge_kinds(const Edge& edge, EdgeKinds edge_kinds) {
    edge_kinds_[index_of(id_of(edge))] = edge_kinds;
  }
  Wiring wiring() const { return {edges_, edge_kinds_}; }
  /// Null if there is none.
  const Edge* find_edge(TaskId parent, TaskId child) const;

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
