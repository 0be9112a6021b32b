#include "runtime/growth/graph_draft.hpp"

#include <utility>

namespace weft {

TaskId GraphDraft::add_join(std::vector<FileId> inputs) {
  whole_->joined_inputs.push_back(std::move(inputs));
  return join_number(whole_->joined_inputs.size() - 1);
}

std::optional<TaskId> GraphDraft::old_id(TaskId vertex) const {
  if (!is_join(vertex)) return index_of(vertex) < old_task_count_ ? std::optional(vertex) : std::nullopt;
  const std::size_t id = index_of(vertex) - kFirstJoin + old_task_count_;
  return id < whole_->graph.vertex_count() ? std::optional(static_cast<TaskId>(id)) : std::nullopt;
}

GraphDraft::Link GraphDraft::link_for(const Edge& old) const {
  const Graph& graph = whole_->graph;
  const auto in_draft = [&](TaskId vertex) {
    return graph.is_join(vertex) ? join_number(graph.number_of_join(vertex)) : vertex;
  };
  return {{in_draft(old.parent), in_draft(old.child), old.all, old.local}, graph.edge_kinds(old)};
}

std::span<const Arc> GraphDraft::old_children(TaskId vertex) const {
  const std::optional<TaskId> old = old_id(vertex);
  return old && !detached_.contains(*old) ? whole_->graph.children(*old) : std::span<const Arc>();
}

void GraphDraft::remove_children(TaskId task) {
  if (old_id(task)) detached_.insert(task);
  if (const auto children = new_children_.extract(task)) {
    for (const auto& [child, link] : children.mapped()) new_parents_[child].erase(task);
  }
}

void GraphDraft::settle() {
  const Wiring added = std::exchange(unsettled_, {});
  for (std::size_t index = 0; index < added.edges.size(); ++index) {
    const Edge& edge = added.edges[index];
    new_parents_[edge.child].insert(edge.parent);
    const auto [entry, is_new] =
        new_children_[edge.parent].try_emplace(edge.child, Link{edge, added.edge_kinds[index]});
    if (is_new) continue;
    Link& link = entry->second;
    link.kinds |= added.edge_kinds[index];
    link.edge.all = {link.edge.all.files + edge.all.files, link.edge.all.bytes + edge.all.bytes};
    link.edge.local = {link.edge.local.files + edge.local.files, link.edge.local.bytes + edge.local.bytes};
  }
}

std::vector<GraphDraft::Link> GraphDraft::parents(TaskId vertex) const {
  std::vector<Link> links;
  const std::optional<TaskId> old = old_id(vertex);
  for (const Edge& edge : old ? whole_->graph.parents(*old) : std::span<const Edge>()) {
    if (!detached_.contains(edge.parent)) links.push_back(link_for(edge));
  }
  if (const auto added = new_parents_.find(vertex); added != new_parents_.end()) {
    for (const TaskId parent : added->second) links.push_back(new_children_.at(parent).at(vertex));
  }
  return links;
}

std::vector<GraphDraft::Link> GraphDraft::children(TaskId vertex) const {
  std::vector<Link> links;
  for (const Arc arc : old_children(vertex)) links.push_back(link_for(whole_->graph.edge(arc)));
  if (const auto added = new_children_.find(vertex); added != new_children_.end()) {
    for (const auto& [child, link] : added->second) links.push_back(link);
  }
  return links;
}

std::optional<EdgeKinds> GraphDraft::kinds_between(TaskId parent, TaskId child) const {
  if (const auto added = new_children_.find(parent);
      added != new_children_.end() && added->second.contains(child))
    return added->second.at(child).kinds;
  const std::optional<TaskId> old_parent = old_id(parent);
  const std::optional<TaskId> old_child = old_id(child);
  if (!old_parent || !old_child || detached_.contains(*old_parent)) return std::nullopt;
  const Edge* const edge = whole_->graph.find_edge(*old_parent, *old_child);
  return edge == nullptr ? std::nullopt : std::optional(whole_->graph.edge_kinds(*edge));
}

std::optional<TaskId> GraphDraft::enclosing_end(TaskId task) const {
  if (const auto end = old_children(task).empty() ? std::nullopt : whole_->graph.enclosing_end(task))
    return end;
  if (const auto added = new_children_.find(task); added != new_children_.end()) {
    for (const auto& [child, link] : added->second) {
      if (link.kinds.has_any(EdgeKind::part)) return child;
    }
  }
  return std::nullopt;
}

std::vector<FileId>& GraphDraft::own_inputs(TaskId vertex) const {
  return is_join(vertex) ? whole_->joined_inputs[index_of(vertex) - kFirstJoin]
                         : whole_->tasks[vertex].inputs;
}

std::vector<FileId> GraphDraft::inputs_of(TaskId task) const {
  std::vector<FileId> all = own_inputs(task);
  for (const Link& link : parents(task)) {
    if (!is_join(link.edge.parent)) continue;
    const std::vector<FileId>& shared = own_inputs(link.edge.parent);
    all.insert(all.end(), shared.begin(), shared.end());
  }
  sort_and_drop_repeats(all);
  return all;
}

void GraphDraft::finish() && {
  Wiring all = std::move(unsettled_);
  for (const Edge& edge : whole_->graph.edges()) {
    if (!detached_.contains(edge.parent)) all.add(link_for(edge).edge, whole_->graph.edge_kinds(edge));
  }
  for (const auto& [parent, links] : new_children_) {
    for (const auto& [child, link] : links) all.add(link.edge, link.kinds);
  }
  for (Edge& edge : all.edges) {
    for (TaskId* const end : {&edge.parent, &edge.child}) {
      if (is_join(*end)) *end = static_cast<TaskId>(index_of(*end) - kFirstJoin + whole_->tasks.size());
    }
  }
  whole_->graph = Graph(whole_->tasks.size(), all, whole_->joined_inputs.size());
}

}  // namespace weft
