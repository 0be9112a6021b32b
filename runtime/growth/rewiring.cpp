#include "runtime/growth/rewiring.hpp"

#include <algorithm>

namespace weft {

TaskId Rewiring::add_join(std::vector<FileId> inputs) {
  whole_->joined_inputs.push_back(std::move(inputs));
  return static_cast<TaskId>(kFirstJoin + whole_->joined_inputs.size() - 1);
}

TaskId Rewiring::provisional(TaskId vertex) const {
  return whole_->graph.is_join(vertex)
             ? static_cast<TaskId>(kFirstJoin + whole_->graph.number_of_join(vertex))
             : vertex;
}

std::optional<TaskId> Rewiring::join_for(const Edge& edge, EdgeKinds edge_kinds) {
  constexpr std::size_t kMostPairs = 10'000;
  const Graph& graph = whole_->graph;
  const std::vector<TaskId>& members = successors_.at(edge.parent);
  const std::size_t children = graph.children(edge.parent).size();
  if (graph.is_join(edge.child) || edge_kinds.has_any(EdgeKind::part) || members.size() == 1 ||
      members.size() * (children - 1) <= kMostPairs || whole_->rules_of(edge.child).may_start_without())
    return std::nullopt;
  std::vector<FileId>& inputs = whole_->tasks[edge.child].inputs;
  const auto theirs = std::ranges::stable_partition(
      inputs, [&](FileId file) { return whole_->files[file].writer != edge.parent; });
  const std::vector<FileId> read(theirs.begin(), theirs.end());
  inputs.erase(theirs.begin(), theirs.end());
  const auto [join, is_new] = joins_.try_emplace({edge.parent, edge_kinds, read});
  if (!is_new) return join->second;
  join->second = add_join(read);
  for (const TaskId member : members) add({member, join->second}, edge_kinds);
  return join->second;
}

void Rewiring::carry_over(const Edge& edge) {
  const EdgeKinds edge_kinds = whole_->graph.edge_kinds(edge);
  const TaskId child = provisional(edge.child);
  const auto successors =
      whole_->graph.is_join(edge.parent) ? successors_.end() : successors_.find(edge.parent);
  if (successors == successors_.end())
    return add({provisional(edge.parent), child, edge.all, edge.local}, edge_kinds);

  const bool is_sweep = whole_->tasks[edge.parent].role == Role::sweep;
  if (chained_.contains({edge.parent, child})) return add({edge.parent, child}, kOrderOnly);
  if (edge_kinds.has_any(EdgeKind::part)) {
    add({edge.parent, child}, edge_kinds);
    for (const TaskId end_task : passed_ends_[edge.parent]) {
      if (end_task != successors->second.front()) add({end_task, child}, edge_kinds);
    }
  }
  if (const auto join = join_for(edge, edge_kinds)) return add({*join, child}, edge_kinds);
  // A sub-workflow's end task takes over the shared outputs.
  const Payload shared{edge.all.files - edge.local.files, edge.all.bytes - edge.local.bytes};
  for (const TaskId successor : successors->second)
    add({successor, child, is_sweep ? Payload{} : shared}, edge_kinds);
}

void Rewiring::replace_inputs(std::vector<FileId>& inputs, std::optional<TaskId> reader) {
  std::vector<FileId> fresh;
  std::erase_if(inputs, [&](FileId file) {
    const auto others = replacements_.find(file);
    if (others != replacements_.end())
      fresh.insert(fresh.end(), others->second.begin(), others->second.end());
    return others != replacements_.end();
  });
  if (fresh.empty()) return;
  sort_and_drop_repeats(fresh);
  for (const FileId file : fresh) {
    if (reader) add(edge_for(whole_->files[file], *reader), kOrderOnly);
  }
  inputs.insert(inputs.end(), fresh.begin(), fresh.end());
  sort_and_drop_repeats(inputs);
}

void Rewiring::finish() && {
  Workflow& whole = *whole_;
  for (const Edge& edge : whole.graph.edges()) carry_over(edge);
  // A finished iteration keeps the files that it had.
  std::set<std::size_t> past_joins;
  for (const Edge& edge : whole.graph.edges()) {
    if (whole.graph.is_join(edge.parent) && whole.tasks[edge.child].is_past)
      past_joins.insert(whole.graph.number_of_join(edge.parent));
  }
  for (const TaskId task : whole.tasks.ids()) {
    if (!whole.tasks[task].is_past) replace_inputs(whole.tasks[task].inputs, task);
  }
  for (std::uint32_t join = 0; join < whole.joined_inputs.size(); ++join) {
    if (!past_joins.contains(join)) replace_inputs(whole.joined_inputs[join], TaskId{kFirstJoin + join});
  }
  for (auto& [task, expansion] : whole.expansions) replace_inputs(expansion.wanted, std::nullopt);
  for (Edge& edge : added_.edges) {
    for (TaskId* const end : {&edge.parent, &edge.child}) {
      if (index_of(*end) >= kFirstJoin)
        *end = static_cast<TaskId>(index_of(*end) - kFirstJoin + whole.tasks.size());
    }
  }
  whole.graph = Graph(whole.tasks.size(), added_, whole.joined_inputs.size());
}

}  // namespace weft
