#include "runtime/resume/remainder.hpp"

#include <algorithm>

namespace weft {
namespace {

using NewIds = PerTask<std::optional<TaskId>>;

void copy_tasks(const Workflow& whole, const PerTask<RerunDecision>& reruns, Workflow& rest,
                NewIds& new_ids) {
  IdVector<StepId, std::optional<StepId>> new_steps(whole.steps.size());
  for (const TaskId id : whole.tasks.ids()) {
    if (reruns[id].kind == RerunDecision::Kind::up_to_date) continue;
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

void copy_expansions(const Workflow& whole, const NewIds& new_ids, Workflow& rest) {
  for (const auto& [task, expansion] : whole.expansions) {
    if (const std::optional<TaskId> id = new_ids[task])
      rest.expansions.emplace(*id, expansion).first->second.followers.clear();
  }
}

/// Drops the inputs whose writers did not succeed, so that they are not taken for saved files.
void forget_unwritten_inputs(const Workflow& whole, const PerTask<RerunDecision>& reruns, Workflow& rest) {
  const auto is_unwritten = [&](FileId file) {
    const std::optional<TaskId> writer = whole.files[file].writer;
    return writer && reruns[*writer].state != TaskState::succeeded;
  };
  for (Task& task : rest.tasks) std::erase_if(task.inputs, is_unwritten);
  for (std::vector<FileId>& inputs : rest.joined_inputs) std::erase_if(inputs, is_unwritten);
}

bool is_remade(const Workflow& whole, const PerTask<RerunDecision>& reruns, TaskId vertex) {
  return !whole.graph.is_join(vertex) && reruns[vertex].kind == RerunDecision::Kind::remakes;
}

/// Remaking a task's outputs must not reopen a branch or a join that was decided in the earlier run.
EdgeKinds edge_kinds_in_remainder(const Workflow& whole, const PerTask<RerunDecision>& reruns,
                                  const Edge& edge) {
  const bool may_have_started_early =
      is_remade(whole, reruns, edge.child) && whole.rules_of(edge.child).may_start_without();
  const EdgeKinds edge_kinds = may_have_started_early ? kOrderOnly : whole.graph.edge_kinds(edge);
  if (!is_remade(whole, reruns, edge.parent)) return edge_kinds;
  return edge_kinds.without(EdgeKind::recovered | EdgeKind::failure) |
         (edge_kinds.has_any(EdgeKind::end | EdgeKind::failure) ? kOrderOnly : EdgeKind::head);
}

PerTask<ParentResults> results_of_finished_parents(const Workflow& whole,
                                                   const PerTask<RerunDecision>& reruns,
                                                   const NewIds& new_ids, std::size_t vertex_count) {
  const Graph& graph = whole.graph;
  PerTask<ParentResults> all(graph.vertex_count());
  PerTask<ParentResults> kept(vertex_count);
  for (const TaskId vertex : graph.order()) {
    for (const Edge& edge : graph.parents(vertex)) {
      if (graph.is_join(edge.parent)) {
        all[vertex].add(all[edge.parent]);
      } else if (!new_ids[edge.parent]) {
        all[vertex].add(graph.edge_kinds(edge), reruns[edge.parent].end_states);
      } else if (is_remade(whole, reruns, edge.parent)) {
        all[vertex].add(graph.edge_kinds(edge) & EdgeKind::failure, EndState::succeeded);
      }
    }
    if (is_remade(whole, reruns, vertex) && whole.rules_of(vertex).may_start_without())
      all[vertex] = {.after = EndState::succeeded};
    if (const std::optional<TaskId> id = new_ids[vertex]) kept[*id] = all[vertex];
  }
  return kept;
}

}  // namespace

Workflow remainder_of(const Workflow& whole, const PerTask<RerunDecision>& reruns) {
  Workflow rest{.name = whole.name,
                .source = whole.source,
                .files = whole.files,
                .parameters = whole.parameters,
                .least_makespan = whole.least_makespan};
  NewIds new_ids(whole.graph.vertex_count());
  copy_tasks(whole, reruns, rest, new_ids);
  copy_joins(whole, rest, new_ids);
  for (File& file : rest.files) file.writer = file.writer ? new_ids[*file.writer] : std::nullopt;
  Wiring wiring;
  for (const Edge& edge : whole.graph.edges()) {
    const std::optional<TaskId> parent = new_ids[edge.parent];
    const std::optional<TaskId> child = new_ids[edge.child];
    if (!parent || !child) continue;
    wiring.add({*parent, *child, edge.all, edge.local}, edge_kinds_in_remainder(whole, reruns, edge));
  }
  if (whole.graph.is_plain()) {
    rest.graph = Graph(rest.tasks.size(), std::move(wiring.edges), rest.joined_inputs.size());
    return rest;
  }
  rest.graph = Graph(rest.tasks.size(), wiring, rest.joined_inputs.size());
  rest.parent_results_before = results_of_finished_parents(whole, reruns, new_ids, rest.graph.vertex_count());
  copy_expansions(whole, new_ids, rest);
  forget_unwritten_inputs(whole, reruns, rest);
  return rest;
}

}  // namespace weft
