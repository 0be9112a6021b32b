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

void copy_openings(const Workflow& whole, const NewIds& new_ids, Workflow& rest) {
  for (const auto& [task, opening] : whole.openings) {
    if (const std::optional<TaskId> id = new_ids[task])
      rest.openings.emplace(*id, opening).first->second.followers.clear();
  }
}

/// A file whose writer ended without it is not one that was saved.
void forget_unwritten_inputs(const Workflow& whole, const PerTask<Verdict>& verdicts, Workflow& rest) {
  const auto is_unwritten = [&](FileId file) {
    const std::optional<TaskId> writer = whole.files[file].writer;
    return writer && verdicts[*writer].state != TaskState::succeeded;
  };
  for (Task& task : rest.tasks) std::erase_if(task.inputs, is_unwritten);
  for (std::vector<FileId>& inputs : rest.joined_inputs) std::erase_if(inputs, is_unwritten);
}

bool is_remade(const Workflow& whole, const PerTask<Verdict>& verdicts, TaskId vertex) {
  return !whole.graph.is_join(vertex) && verdicts[vertex].kind == Verdict::Kind::remakes;
}

/// What was decided by a task's success, or before it, stands when that task is made again.
Ties ties_in_remainder(const Workflow& whole, const PerTask<Verdict>& verdicts, const Edge& edge) {
  const bool went_ahead =
      is_remade(whole, verdicts, edge.child) && whole.rules_of(edge.child).may_leave_behind();
  const Ties ties = went_ahead ? tie::kNone : whole.graph.ties(edge);
  if (!is_remade(whole, verdicts, edge.parent)) return ties;
  return (ties & ~(tie::kExcused | tie::kFailure)) |
         (has(ties, tie::kEnd | tie::kFailure) ? tie::kNone : tie::kHead);
}

PerTask<Heard> heard_from_standing(const Workflow& whole, const PerTask<Verdict>& verdicts,
                                   const NewIds& new_ids, std::size_t vertex_count) {
  const Graph& graph = whole.graph;
  PerTask<Heard> all(graph.vertex_count());
  PerTask<Heard> kept(vertex_count);
  for (const TaskId vertex : graph.order()) {
    for (const Edge& edge : graph.parents(vertex)) {
      if (graph.is_join(edge.parent)) {
        all[vertex].add(all[edge.parent]);
      } else if (!new_ids[edge.parent]) {
        all[vertex].add(graph.ties(edge), verdicts[edge.parent].signs);
      } else if (is_remade(whole, verdicts, edge.parent)) {
        all[vertex].add(graph.ties(edge) & tie::kFailure, sign::kSucceeded);
      }
    }
    if (is_remade(whole, verdicts, vertex) && whole.rules_of(vertex).may_leave_behind())
      all[vertex] = {.after = sign::kSucceeded};
    if (const std::optional<TaskId> id = new_ids[vertex]) kept[*id] = all[vertex];
  }
  return kept;
}

}  // namespace

Workflow remainder_of(const Workflow& whole, const PerTask<Verdict>& verdicts) {
  Workflow rest{.name = whole.name, .source = whole.source, .files = whole.files};
  NewIds new_ids(whole.graph.vertex_count());
  copy_tasks(whole, verdicts, rest, new_ids);
  copy_joins(whole, rest, new_ids);
  for (File& file : rest.files) file.writer = file.writer ? new_ids[*file.writer] : std::nullopt;
  Wiring wiring;
  for (const Edge& edge : whole.graph.edges()) {
    const std::optional<TaskId> parent = new_ids[edge.parent];
    const std::optional<TaskId> child = new_ids[edge.child];
    if (!parent || !child) continue;
    wiring.add({*parent, *child, edge.all, edge.local}, ties_in_remainder(whole, verdicts, edge));
  }
  if (whole.graph.is_plain()) {
    rest.graph = Graph(rest.tasks.size(), std::move(wiring.edges), rest.joined_inputs.size());
    return rest;
  }
  rest.graph = Graph(rest.tasks.size(), wiring, rest.joined_inputs.size());
  rest.heard_before = heard_from_standing(whole, verdicts, new_ids, rest.graph.vertex_count());
  copy_openings(whole, new_ids, rest);
  forget_unwritten_inputs(whole, verdicts, rest);
  return rest;
}

}  // namespace weft
