#include "weft/formats/dependencies.hpp"

#include <algorithm>

#include "weft/model/input_error.hpp"
#include "weft/model/limits.hpp"

namespace weft {
namespace {

/// Waiting for this few is never worth a join.
constexpr std::size_t kFewAwaited = 4;
/// Up to here the schedulers see every edge, exactly as their papers define them.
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
void Dependencies::join_group(std::map<Key, std::size_t>& groups, const Key& key, Waiters fresh,
                              TaskId task) {
  const auto [entry, is_new] = groups.try_emplace(key, groups_.size());
  if (is_new) groups_.push_back(std::move(fresh));
  Waiters& group = groups_[entry->second];
  edge_count_ -= group.edge_count();
  group.tasks.push_back(task);
  count_edges(group.edge_count(), task);
}

void Dependencies::add_after(TaskId task, TaskRange parents) {
  if (parents.count > kFewAwaited) return join_group(groups_by_range_, parents, {.after = parents}, task);
  count_edges(parents.count, task);
  add_edges(parents, task);
}

void Dependencies::add_inputs(TaskId task, const std::vector<FileId>& outputs) {
  Task& reader = workflow_->tasks[task];
  const auto is_read = [&](FileId file) { return std::ranges::binary_search(outputs, file); };
  if (outputs.size() > kFewAwaited && std::ranges::none_of(reader.outputs, is_read)) {
    return join_group(groups_by_outputs_, &outputs, {.outputs = &outputs}, task);
  }
  count_edges(outputs.size(), task);
  std::ranges::copy_if(outputs, std::back_inserter(reader.inputs),
                       [&](FileId file) { return workflow_->files[file].writer != task; });
}

void Dependencies::add_edges(TaskRange parents, TaskId child) {
  for (std::size_t offset = 0; offset < parents.count; ++offset) {
    edges_.push_back({.parent = static_cast<TaskId>(index_of(parents.first) + offset), .child = child});
  }
}

void Dependencies::add_edges(const std::vector<FileId>& files, TaskId child) {
  for (const FileId id : files) {
    const File& file = workflow_->files[id];
    const Payload payload{1, static_cast<double>(file.size.count)};
    if (file.writer)
      edges_.push_back({*file.writer, child, payload, is_node_local(file.path) ? payload : Payload{}});
  }
}

void Dependencies::add_join(const Waiters& group) {
  const auto join = static_cast<TaskId>(workflow_->tasks.size() + workflow_->joined_inputs.size());
  add_edges(workflow_->joined_inputs.emplace_back(group.outputs == nullptr ? std::vector<FileId>()
                                                                           : *group.outputs),
            join);
  add_edges(group.after, join);
  for (const TaskId task : group.tasks) edges_.push_back({.parent = join, .child = task});
}

void Dependencies::finish() && {
  edges_.reserve(edge_count_);
  for (const Waiters& group : groups_) {
    if (group.needs_join()) {
      add_join(group);
      continue;
    }
    for (const TaskId task : group.tasks) {
      add_edges(group.after, task);
      if (group.outputs != nullptr)
        std::ranges::copy(*group.outputs, std::back_inserter(workflow_->tasks[task].inputs));
    }
  }
  for (const TaskId task : workflow_->tasks.ids()) {
    // A file that two patterns match travels once.
    sort_and_drop_repeats(workflow_->tasks[task].inputs);
    add_edges(workflow_->tasks[task].inputs, task);
  }
  workflow_->graph = Graph(workflow_->tasks.size(), std::move(edges_), workflow_->joined_inputs.size());
}

}  // namespace weft
