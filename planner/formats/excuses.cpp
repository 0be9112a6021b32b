#include "weft/formats/excuses.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "weft/formats/cycles.hpp"
#include "weft/model/input_error.hpp"

namespace weft {
namespace {

constexpr Ties kInputs = tie::kInput | tie::kSomeInput;

void drop_overruled_ties(Workflow& workflow) {
  Graph& graph = workflow.graph;
  for (const Edge& edge : graph.edges()) {
    const Ties ties = graph.ties(edge);
    const bool is_loose = !graph.is_join(edge.child) && workflow.rules_of(edge.child).may_leave_behind(ties);
    if (is_loose || has(ties, tie::kEnd | tie::kFailure)) graph.set_ties(edge, ties & ~kInputs);
  }
}

class Excuser {
 public:
  explicit Excuser(Workflow& workflow)
      : workflow_(&workflow), graph_(&workflow.graph), places_(graph_->vertex_count()) {
    for (std::size_t place = 0; place < graph_->order().size(); ++place)
      places_[graph_->order()[place]] = place;
  }

  /// Parents first, so that a fallback's own fallback finds the edges that the first has gained.
  void add(TaskId handler) {
    const std::vector<TaskId> watched = watched_by(handler);
    const std::unordered_set<TaskId> before = ancestors(handler, watched);
    const auto takes_excuse = [&](TaskId child, Ties ties) {
      return has(ties, tie::kAfter | kInputs) && !before.contains(child);
    };
    for (const TaskId failed : watched) {
      for (const Arc arc : graph_->children(failed)) {
        const Edge& edge = graph_->edge(arc);
        if (!takes_excuse(arc.child, graph_->ties(edge))) continue;
        if (has(graph_->ties(edge), tie::kInput)) require_no_local_input(edge, handler);
        const Ties ties = graph_->ties(edge);
        graph_->set_ties(
            edge, (has(ties, tie::kInput) ? (ties & ~tie::kInput) | tie::kSomeInput : ties) | tie::kExcused);
        added_[handler][arc.child] |= static_cast<Ties>(graph_->ties(edge) & ~tie::kExcused);
      }
      for (auto& [child, ties] : added_[failed]) {
        if (!takes_excuse(child, ties)) continue;
        added_[handler][child] |= ties & ~tie::kExcused;
        ties |= tie::kExcused;
      }
    }
  }

  void finish() {
    if (added_.empty()) return;
    Wiring wiring = graph_->wiring();
    for (const auto& [handler, children] : added_) {
      for (const auto& [child, ties] : children) wiring.add({handler, child}, ties);
    }
    *graph_ = Graph(workflow_->tasks.size(), wiring, workflow_->joined_inputs.size());
    require_no_cycle(*workflow_, "after, inputs or a task that recovers");
  }

 private:
  std::vector<TaskId> watched_by(TaskId handler) const {
    std::vector<TaskId> watched;
    for (const Edge& edge : graph_->parents(handler)) {
      if (!has(graph_->ties(edge), tie::kFailure)) continue;
      if (!graph_->is_join(edge.parent)) watched.push_back(edge.parent);
      for (const Edge& joined :
           graph_->is_join(edge.parent) ? graph_->parents(edge.parent) : std::span<const Edge>())
        watched.push_back(joined.parent);
    }
    return watched;
  }

  /// With itself, and only as far back as those that it watches. They cannot wait for it.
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
  /// By handler and child.
  std::map<TaskId, std::map<TaskId, Ties>> added_;
};

}  // namespace

void settle_ties(Workflow& workflow) {
  drop_overruled_ties(workflow);
  Excuser excuser(workflow);
  for (const TaskId task : workflow.graph.task_order()) {
    if (workflow.rules_of(task).recovers) excuser.add(task);
  }
  excuser.finish();
}

}  // namespace weft
