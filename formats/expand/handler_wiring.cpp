#include "formats/expand/handler_wiring.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "formats/expand/cycles.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

constexpr EdgeKinds kInputs = EdgeKind::input | EdgeKind::some_input | EdgeKind::spare_input;

void drop_overruled_edge_kinds(Workflow& workflow) {
  Graph& graph = workflow.graph;
  std::unordered_set<TaskId> with_optional_writer;
  for (const Edge& edge : graph.edges()) {
    const EdgeKinds edge_kinds = graph.edge_kinds(edge);
    const bool may_start_early =
        !graph.is_join(edge.child) && workflow.rules_of(edge.child).may_start_without(edge_kinds);
    if (may_start_early && edge_kinds.has_any(EdgeKind::some_input)) with_optional_writer.insert(edge.child);
    if (may_start_early || edge_kinds.has_any(EdgeKind::end | EdgeKind::failure))
      graph.set_edge_kinds(edge, edge_kinds.without(kInputs));
  }
  for (const TaskId child : with_optional_writer) {
    for (const Edge& edge : graph.parents(child)) {
      if (const EdgeKinds edge_kinds = graph.edge_kinds(edge); edge_kinds.has_any(EdgeKind::some_input))
        graph.set_edge_kinds(edge, edge_kinds.without(EdgeKind::some_input) | EdgeKind::spare_input);
    }
  }
}

class HandlerWiring {
 public:
  explicit HandlerWiring(Workflow& workflow)
      : workflow_(&workflow), graph_(&workflow.graph), places_(graph_->vertex_count()) {
    for (std::size_t place = 0; place < graph_->order().size(); ++place)
      places_[graph_->order()[place]] = place;
  }

  /// Call this for parents first, so that a handler's own handler finds the edges that the first has gained.
  void add(TaskId handler) {
    const std::vector<TaskId> watched = watched_by(handler);
    const std::unordered_set<TaskId> before = ancestors(handler, watched);
    const auto accepts_recovery = [&](TaskId child, EdgeKinds edge_kinds) {
      return edge_kinds.has_any(EdgeKind::after | kInputs) && !before.contains(child);
    };
    for (const TaskId failed : watched) {
      for (const Arc arc : graph_->children(failed)) {
        const Edge& edge = graph_->edge(arc);
        EdgeKinds edge_kinds = graph_->edge_kinds(edge);
        if (!accepts_recovery(arc.child, edge_kinds)) continue;
        if (edge_kinds.has_any(EdgeKind::input)) {
          require_no_local_input(edge, handler);
          // The child can now do with either the failed task's output or the handler's.
          edge_kinds = edge_kinds.without(EdgeKind::input) | EdgeKind::some_input;
        }
        graph_->set_edge_kinds(edge, edge_kinds | EdgeKind::recovered);
        added_[handler][arc.child] |= edge_kinds.without(EdgeKind::recovered);
      }
      for (auto& [child, edge_kinds] : added_[failed]) {
        if (!accepts_recovery(child, edge_kinds)) continue;
        added_[handler][child] |= edge_kinds.without(EdgeKind::recovered);
        edge_kinds |= EdgeKind::recovered;
      }
    }
  }

  void finish() {
    if (added_.empty()) return;
    Wiring wiring = graph_->wiring();
    for (const auto& [handler, children] : added_) {
      for (const auto& [child, edge_kinds] : children) wiring.add({handler, child}, edge_kinds);
    }
    *graph_ = Graph(workflow_->tasks.size(), wiring, workflow_->joined_inputs.size());
    require_no_cycle(*workflow_, "after, inputs or a task that recovers");
  }

 private:
  std::vector<TaskId> watched_by(TaskId handler) const {
    std::vector<TaskId> watched;
    for (const Edge& edge : graph_->parents(handler)) {
      if (!graph_->edge_kinds(edge).has_any(EdgeKind::failure)) continue;
      if (!graph_->is_join(edge.parent)) watched.push_back(edge.parent);
      for (const Edge& joined :
           graph_->is_join(edge.parent) ? graph_->parents(edge.parent) : std::span<const Edge>())
        watched.push_back(joined.parent);
    }
    return watched;
  }

  /// Returns the handler and its ancestors, back to the tasks that it watches. These must not be made to wait
  /// for it.
  std::unordered_set<TaskId> ancestors(TaskId handler, const std::vector<TaskId>& watched) const {
    std::size_t first = places_[handler];
    for (const TaskId task : watched) first = std::min(first, places_[task]);
    std::unordered_set<TaskId> found{handler};
    for (std::vector<TaskId> unvisited{handler}; !unvisited.empty();) {
      const TaskId child = unvisited.back();
      unvisited.pop_back();
      for (const Edge& edge : graph_->parents(child)) {
        if (places_[edge.parent] > first && found.insert(edge.parent).second)
          unvisited.push_back(edge.parent);
      }
    }
    return found;
  }

  void require_no_local_input(const Edge& edge, TaskId handler) const {
    for (const FileId id : workflow_->own_inputs(edge.child)) {
      const File& file = workflow_->files[id];
      if (file.writer != edge.parent || !is_node_local(file.path)) continue;
      throw FileError(workflow_->source, workflow_->step_of(edge.child).line,
                      fmt::format("'{0}' reads '{1}' on a branch where nothing writes it: when '{2}' makes "
                                  "up for '{3}'; declare it as an output of '{2}' too",
                                  workflow_->tasks[edge.child].name, file.path,
                                  workflow_->tasks[handler].name, workflow_->tasks[edge.parent].name));
    }
  }

  Workflow* workflow_;
  Graph* graph_;
  PerTask<std::size_t> places_;
  /// The new edges, by handler and child.
  std::map<TaskId, std::map<TaskId, EdgeKinds>> added_;
};

}  // namespace

void wire_handlers(Workflow& workflow) {
  drop_overruled_edge_kinds(workflow);
  HandlerWiring handler_wiring(workflow);
  for (const TaskId task : workflow.graph.task_order()) {
    if (workflow.rules_of(task).recovers) handler_wiring.add(task);
  }
  handler_wiring.finish();
}

}  // namespace weft::formats
