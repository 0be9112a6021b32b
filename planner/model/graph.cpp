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
  std::ranges::sort(edges, {}, ends);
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

/// Where each task's edges begin when they are grouped by `end`.
std::vector<std::size_t> group_starts(std::size_t task_count, const std::vector<Edge>& edges,
                                      TaskId Edge::* end) {
  std::vector<std::size_t> starts(task_count + 1);
  for (const Edge& edge : edges) ++starts[index_of(edge.*end) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

template <class T>
std::span<const T> group_of(TaskId task, const std::vector<T>& items,
                            const std::vector<std::size_t>& starts) {
  return {items.data() + starts[index_of(task)], items.data() + starts[index_of(task) + 1]};
}

}  // namespace

Graph::Graph(std::size_t task_count, std::vector<Edge> edges)
    : task_count_(task_count), edges_(std::move(edges)) {
  merge_parallel_edges(edges_);
  first_parent_ = group_starts(task_count, edges_, &Edge::child);
  first_child_ = group_starts(task_count, edges_, &Edge::parent);
  by_parent_.resize(edges_.size());
  std::vector<std::size_t> next = first_child_;
  for (const Edge& edge : edges_) by_parent_[next[index_of(edge.parent)]++] = &edge;
  sort_topologically();
}

std::span<const Edge> Graph::parents(TaskId task) const { return group_of(task, edges_, first_parent_); }

std::span<const Edge* const> Graph::children(TaskId task) const {
  return group_of(task, by_parent_, first_child_);
}

void Graph::sort_topologically() {
  PerTask<std::size_t> waiting(task_count_);
  for (const TaskId task : waiting.ids()) {
    waiting[task] = parents(task).size();
    if (waiting[task] == 0) order_.push_back(task);
  }
  for (std::size_t next = 0; next < order_.size(); ++next) {
    for (const Edge* edge : children(order_[next])) {
      if (--waiting[edge->child] == 0) order_.push_back(edge->child);
    }
  }
}

std::vector<TaskId> Graph::find_cycle() const {
  if (order_.size() == task_count_) return {};
  PerTask<bool> ordered(task_count_);
  for (const TaskId task : order_) ordered[task] = true;

  // Every unordered task has an unordered parent, so a walk through them must meet itself.
  std::vector<TaskId> walk;
  PerTask<bool> walked(task_count_);
  auto task = static_cast<TaskId>(std::ranges::find(std::as_const(ordered), false) - ordered.begin());
  while (!walked[task]) {
    walked[task] = true;
    walk.push_back(task);
    task =
        std::ranges::find_if(parents(task), [&](const Edge& edge) { return !ordered[edge.parent]; })->parent;
  }
  walk.erase(walk.begin(), std::ranges::find(walk, task));
  return walk;
}

}  // namespace weft
