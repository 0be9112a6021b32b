#include "formats/expand/dependencies.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// A task that waits for no more than this many never gets a join.
constexpr std::size_t kFewAwaited = 4;
/// Up to this many pairs, the schedulers see every edge, exactly as their papers define them.
constexpr std::size_t kMostPairsWithoutJoin = 10'000;

}  // namespace

bool Dependencies::Waiters::needs_join() const {
  return tasks.size() > 1 && awaited() * tasks.size() > kMostPairsWithoutJoin;
}

void Dependencies::count_edges(std::size_t more, TaskId task) {
  edge_count_ += more;
  if (is_past_limit())
    throw FileError(workflow_->source, workflow_->step_of(task).line, limits::past_edges());
}

template <class Key>
void Dependencies::join_group(std::map<Key, std::size_t>& groups, const Key& key, Waiters empty_group,
                              TaskId task) {
  const auto [entry, is_new] = groups.try_emplace(key, groups_.size());
  if (is_new) groups_.push_back(std::move(empty_group));
  Waiters& group = groups_[entry->second];
  edge_count_ -= group.edge_count();
  group.tasks.push_back(task);
  count_edges(group.edge_count(), task);
}

void Dependencies::add_after(TaskId task, TaskRange parents, EdgeKinds kind) {
  if (parents.count > kFewAwaited && may_share_join(task))
    return join_group(groups_by_range_, std::pair(parents, kind), {.after = parents, .kind = kind}, task);
  count_edges(parents.count, task);
  add_edges(parents, task, kind);
}

void Dependencies::add_inputs(TaskId task, const std::vector<FileId>& outputs, EdgeKinds kind) {
  Task& reader = workflow_->tasks[task];
  const auto is_read = [&](FileId file) { return std::ranges::binary_search(outputs, file); };
  if (outputs.size() > kFewAwaited && std::ranges::none_of(reader.outputs, is_read) && may_share_join(task)) {
    return join_group(groups_by_outputs_, &outputs, {.outputs = &outputs, .kind = kind}, task);
  }
  count_edges(outputs.size(), task);
  std::ranges::copy_if(outputs, std::back_inserter(reader.inputs),
                       [&](FileId file) { return workflow_->files[file].writer != task; });
  link_to_writers(outputs, task, kind);
}

void Dependencies::add(const Edge& edge, EdgeKinds kind) {
  wiring_.edges.push_back(edge);
  if (!is_plain_) wiring_.edge_kinds.push_back(kind);
}

void Dependencies::add_edges(TaskRange parents, TaskId child, EdgeKinds kind) {
  for (std::size_t offset = 0; offset < parents.count; ++offset)
    add({.parent = static_cast<TaskId>(index_of(parents.first) + offset), .child = child}, kind);
}

void Dependencies::link_to_writers(const std::vector<FileId>& files, TaskId child, EdgeKinds kind) {
  if (is_plain_) return;
  for (const FileId file : files) {
    const TaskId writer = workflow_->files[file].writer.value_or(child);
    if (writer != child) add({writer, child}, kind);
  }
}

void Dependencies::add_edges(const std::vector<FileId>& files, TaskId child) {
  for (const FileId file : files) {
    if (workflow_->files[file].writer) add(edge_for(workflow_->files[file], child), kOrderOnly);
  }
}

void Dependencies::add_join(const Waiters& group) {
  const auto join = static_cast<TaskId>(workflow_->tasks.size() + workflow_->joined_inputs.size());
  const std::vector<FileId>& files = workflow_->joined_inputs.emplace_back(
      group.outputs == nullptr ? std::vector<FileId>() : *group.outputs);
  add_edges(files, join);
  link_to_writers(files, join, group.kind);
  add_edges(group.after, join, group.kind);
  for (const TaskId task : group.tasks) add({.parent = join, .child = task}, group.kind);
}

void Dependencies::finish() && {
  wiring_.edges.reserve(edge_count_);
  for (const Waiters& group : groups_) {
    if (group.needs_join()) {
      add_join(group);
      continue;
    }
    for (const TaskId task : group.tasks) {
      add_edges(group.after, task, group.kind);
      if (group.outputs == nullptr) continue;
      std::ranges::copy(*group.outputs, std::back_inserter(workflow_->tasks[task].inputs));
      link_to_writers(*group.outputs, task, group.kind);
    }
  }
  for (const TaskId task : workflow_->tasks.ids()) {
    // A file that two patterns match travels once.
    sort_and_drop_repeats(workflow_->tasks[task].inputs);
    add_edges(workflow_->tasks[task].inputs, task);
  }
  const std::size_t tasks = workflow_->tasks.size();
  const std::size_t joins = workflow_->joined_inputs.size();
  workflow_->graph = is_plain_ ? Graph(tasks, std::move(wiring_.edges), joins) : Graph(tasks, wiring_, joins);
}

}  // namespace weft::formats
