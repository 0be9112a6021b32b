#include "runtime/growth/rewiring.hpp"

#include <algorithm>

namespace weft {

std::optional<TaskId> Rewiring::join_for(const Link& link, std::size_t child_count) {
  constexpr std::size_t kMostPairs = 10'000;
  const Edge& edge = link.edge;
  const std::vector<TaskId>& members = successors_.at(edge.parent);
  if (GraphDraft::is_join(edge.child) || link.kinds.has_any(EdgeKind::part) || members.size() == 1 ||
      members.size() * (child_count - 1) <= kMostPairs || whole_->rules_of(edge.child).may_start_without())
    return std::nullopt;
  std::vector<FileId>& inputs = whole_->tasks[edge.child].inputs;
  const auto theirs = std::ranges::stable_partition(
      inputs, [&](FileId file) { return whole_->files[file].writer != edge.parent; });
  const std::vector<FileId> read(theirs.begin(), theirs.end());
  inputs.erase(theirs.begin(), theirs.end());
  const auto [join, is_new] = joins_.try_emplace({edge.parent, link.kinds, read});
  if (!is_new) return join->second;
  join->second = graph_->add_join(read);
  for (const TaskId member : members) graph_->add({member, join->second}, link.kinds);
  return join->second;
}

void Rewiring::carry_over(const Link& link, std::size_t child_count) {
  const auto& [edge, kinds] = link;
  if (chained_.contains({edge.parent, edge.child})) return graph_->add({edge.parent, edge.child}, kOrderOnly);
  if (kinds.has_any(EdgeKind::part)) graph_->add({edge.parent, edge.child}, kinds);
  if (const auto join = join_for(link, child_count)) return graph_->add({*join, edge.child}, kinds);
  // A sub-workflow's end task takes over the shared outputs.
  const bool is_sweep = whole_->tasks[edge.parent].role == Role::sweep;
  const Payload shared{edge.all.files - edge.local.files, edge.all.bytes - edge.local.bytes};
  for (const TaskId successor : successors_.at(edge.parent))
    graph_->add({successor, edge.child, is_sweep ? Payload{} : shared}, kinds);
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
    if (reader) graph_->add(edge_for(whole_->files[file], *reader), kOrderOnly);
  }
  inputs.insert(inputs.end(), fresh.begin(), fresh.end());
  sort_and_drop_repeats(inputs);
}

std::vector<TaskId> Rewiring::old_readers() const {
  std::set<TaskId> writers;
  for (const auto& [file, others] : replacements_)
    writers.insert(whole_->files[file].writer.value_or(TaskId{}));
  std::vector<TaskId> readers;
  for (const TaskId writer : writers) {
    for (const Link& link : graph_->children(writer)) readers.push_back(link.edge.child);
  }
  sort_and_drop_repeats(readers);
  return readers;
}

bool Rewiring::is_past(TaskId vertex) const {
  if (!GraphDraft::is_join(vertex)) return whole_->tasks[vertex].is_past;
  return std::ranges::any_of(graph_->children(vertex),
                             [&](const Link& link) { return whole_->tasks[link.edge.child].is_past; });
}

void Rewiring::apply(const std::vector<TaskId>& waiting) && {
  std::vector<TaskId> readers = old_readers();
  // A finished iteration keeps the files that it had.
  std::erase_if(readers, [&](TaskId reader) { return is_past(reader); });
  for (const auto& [head, successors] : successors_) {
    const std::vector<Link> links = graph_->children(head);
    graph_->remove_children(head);
    for (const Link& link : links) carry_over(link, links.size());
  }
  if (replacements_.empty()) return;
  for (std::size_t task = first_task_; task < whole_->tasks.size(); ++task)
    readers.push_back(static_cast<TaskId>(task));
  for (std::size_t join = first_join_; join < whole_->joined_inputs.size(); ++join)
    readers.push_back(GraphDraft::join_number(join));
  for (const TaskId reader : readers) replace_inputs(graph_->own_inputs(reader), reader);
  for (const TaskId sweep : waiting) replace_inputs(whole_->expansions.at(sweep).wanted, std::nullopt);
}

}  // namespace weft
