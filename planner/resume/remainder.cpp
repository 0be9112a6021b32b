#include "weft/resume/remainder.hpp"

#include <algorithm>

namespace weft {
namespace {

using NewIds = PerTask<std::optional<TaskId>>;

void copy_tasks(const Workflow& whole, const PerTask<Verdict>& verdicts, Workflow& rest, NewIds& new_ids) {
  IdVector<StepId, std::optional<StepId>> new_steps(whole.steps.size());
  for (const TaskId id : whole.tasks.ids()) {
    if (verdicts[id].kind == Verdict::Kind::stands) continue;
    Task task = whole.tasks[id];
    std::optional<StepId>& step = new_steps[task.step];
    if (!step) step = rest.steps.add(whole.steps[task.step]);
    task.step = *step;
    new_ids[id] = rest.tasks.add(std::move(task));
  }
}

void copy_joins(const Workflow& whole, Workflow& rest, NewIds& new_ids) {
  const Graph& graph = whole.graph;
  const auto remains = [&](TaskId task) { return new_ids[task].has_value(); };
  for (const TaskId vertex : graph.vertices()) {
    if (!graph.is_join(vertex) || std::ranges::none_of(graph.parents(vertex), remains, &Edge::parent) ||
        std::ranges::none_of(graph.children(vertex), remains, &Arc::child))
      continue;
    new_ids[vertex] = static_cast<TaskId>(rest.tasks.size() + rest.joined_inputs.size());
    rest.joined_inputs.push_back(whole.own_inputs(vertex));
  }
}

}  // namespace

Workflow remainder_of(const Workflow& whole, const PerTask<Verdict>& verdicts) {
  Workflow rest{.name = whole.name, .source = whole.source, .files = whole.files};
  NewIds new_ids(whole.graph.vertex_count());
  copy_tasks(whole, verdicts, rest, new_ids);
  copy_joins(whole, rest, new_ids);
  for (File& file : rest.files) file.writer = file.writer ? new_ids[*file.writer] : std::nullopt;
  std::vector<Edge> edges;
  for (const Edge& edge : whole.graph.edges()) {
    const std::optional<TaskId> parent = new_ids[edge.parent];
    const std::optional<TaskId> child = new_ids[edge.child];
    if (parent && child) edges.push_back({*parent, *child, edge.all, edge.local});
  }
  rest.graph = Graph(rest.tasks.size(), std::move(edges), rest.joined_inputs.size());
  return rest;
}

}  // namespace weft
