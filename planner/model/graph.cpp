#include "weft/model/graph.hpp"

#include <algorithm>
#include <numeric>

namespace weft {
namespace {

void add_payload(Payload& total, const Payload& more) {
  total.files += more.files;
  total.bytes += more.bytes;
}

void merge_parallel_edges(std::vector<Edge>& edges) {
  const auto ends = [](const Edge& edge) { return std::pair(edge.child, edge.parent); };
  if (!std::ranges::is_sorted(edges, {}, ends)) std::ranges::stable_sort(edges, {}, ends);
  std::size_t kept = 0;
  for (const Edge& edge : edges) {
    if (kept > 0 && ends(edges[kept - 1]) == ends(edge)) {
      add_payload(edges[kept - 1].all, edge.all);
      add_payload(edges[kept - 1].local, edge.local);
    } else {
      edges[kept++] = edge;
    }
  }
  edges.resize(kept);
}

}  // namespace

Graph::Graph(std::size_t task_count, std::vector<Edge> edges, std::size_t join_count)
    : task_count_(task_count), vertex_count_(task_count + join_count), edges_(std::move(edges)) {
  merge_parallel_edges(edges_);
  first_parent_ = group_starts(&Edge::child);
  first_child_ = group_starts(&Edge::parent);
  arcs_.resize(edges_.size());
  Starts next = first_child_;
  for (const Edge& edge : edges_) arcs_[next[index_of(edge.parent)]++] = {edge.child, id_of(edge)};
  sort_topologically();
}

Graph::Graph(std::size_t task_count, const Wiring& wiring, std::size_t join_count)
    : Graph(task_count, wiring.edges, join_count) {
  is_plain_ = false;
  edge_kinds_.resize(edges_.size());
  for (std::size_t index = 0; index < wiring.edges.size(); ++index)
    edge_kinds_[index_of(id_of(*find_edge(wiring.edges[index].parent, wiring.edges[index].child)))] |=
        wiring.edge_kinds[index];
}

const Edge* Graph::find_edge(TaskId parent, TaskId child) const {
  const std::span<const Edge> edges = parents(child);
  const auto found = std::ranges::lower_bound(edges, parent, {}, &Edge::parent);
  return found != edges.end() && found->parent == parent ? &*found : nullptr;
}

std::optional<TaskId> Graph::enclosing_end(TaskId task) const {
  for (const Arc arc : children(task)) {
    if (edge_kinds(edge(arc)).has_any(EdgeKind::part)) return arc.child;
  }
  return std::nullopt;
}

/// Gives the index at which each vertex's edges begin when they are grouped by `end`.
Graph::Starts Graph::group_starts(TaskId Edge::* end) const {
  Starts starts(vertex_count_ + 1);
  for (const Edge& edge : edges_) ++starts[index_of(edge.*end) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

void Graph::add_bytes(TaskId parent, TaskId child, double bytes, bool are_local) {
  Edge& edge = edges_[index_of(id_of(*find_edge(parent, child)))];
  edge.all.bytes += bytes;
  if (are_local) edge.local.bytes += bytes;
}

std::vector<TaskId> Graph::parents_of_all(const std::vector<TaskId>& joins) const {
  std::vector<TaskId> all;
  for (const TaskId join : joins) {
    for (const Edge& edge : parents(join)) all.push_back(edge.parent);
  }
  sort_and_drop_repeats(all);
  return all;
}

std::vector<TaskId> Graph::awaited_by(TaskId task) const {
  std::vector<TaskId> joins;
  std::vector<TaskId> awaited;
  for (const Edge& edge : parents(task)) (is_join(edge.parent) ? joins : awaited).push_back(edge.parent);
  std::ranges::copy(parents_of_all(joins), std::back_inserter(awaited));
  sort_and_drop_repeats(awaited);
  return awaited;
}

std::size_t Graph::dependency_count() const {
  std::size_t count = 0;
  // Neighbouring members of a sweep share their joins, so the last list is reused.
  std::vector<TaskId> previous_joins;
  std::vector<TaskId> joined;
  for (const TaskId task : IdRange<TaskId>(task_count_)) {
    std::vector<TaskId> joins;
    for (const Edge& edge : parents(task)) {
      if (is_join(edge.parent)) joins.push_back(edge.parent);
    }
    if (joins != previous_joins) joined = parents_of_all(joins);
    count += joined.size() + std::ranges::count_if(parents(task), [&](const Edge& edge) {
               return !is_join(edge.parent) && !std::ranges::binary_search(joined, edge.parent);
             });
    previous_joins = std::move(joins);
  }
  return count;
}

std::vector<TaskId> Graph::task_order() const {
  std::vector<TaskId> tasks = order_;
  std::erase_if(tasks, [&](TaskId vertex) { return is_join(vertex); });
  return tasks;
}

/// The order stays as close to the file's as it can, so that a pass over it reads the edges sequentially.
void Graph::sort_topologically() {
  PerTask<std::uint32_t> waiting(vertex_count_);
  for (const TaskId task : vertices()) waiting[task] = static_cast<std::uint32_t>(parents(task).size());
  order_.reserve(vertex_count_);
  for (const TaskId reached : vertices()) {
    if (waiting[reached] > 0) continue;
    order_.push_back(reached);
    for (std::size_t next = order_.size() - 1; next < order_.size(); ++next) {
      for (const Arc arc : children(order_[next])) {
        if (--waiting[arc.child] == 0 && arc.child < reached) order_.push_back(arc.child);
      }
    }
  }
}

std::vector<TaskId> Graph::find_cycle() const {
  if (order_.size() == vertex_count_) return {};
  PerTask<bool> ordered(vertex_count_);
  for (const TaskId task : order_) ordered[task] = true;

  // Every unordered task has an unordered parent, so a walk through them must reach a task twice.
  std::vector<TaskId> walk;
  PerTask<bool> walked(vertex_count_);
  auto task = static_cast<TaskId>(std::ranges::find(std::as_const(ordered), false) - ordered.begin());
  while (!walked[task]) {
    walked[task] = true;
    walk.push_back(task);
    task =
        std::ranges::find_if(parents(task), [&](const Edge& edge) { return !ordered[edge.parent]; })->parent;
  }
  walk.erase(walk.begin(), std::ranges::find(walk, task));
  std::erase_if(walk, [&](TaskId vertex) { return is_join(vertex); });
  return walk;
}

}  // namespace weft
