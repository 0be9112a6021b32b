#include "runtime/results/upstream.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "runtime/disk/hash.hpp"

namespace weft {

namespace {

bool has_key_driver(const Workflow& workflow, TaskId vertex) {
  return !workflow.graph.is_join(vertex) && workflow.rules_of(vertex).capture == Capture::driver;
}

using files::Dependency;

/// Gives the version of those files in an output folder that the input covers.
std::uint64_t version_of_part(const files::Output& folder, const DeclaredInput& input) {
  const std::string start(input.is_pattern ? fixed_start_of(input.path) : input.path);
  const auto path_of = [](const files::FileState& file) -> const std::string& { return file.path(); };
  std::uint64_t version = 0;
  for (auto file = std::ranges::lower_bound(folder.files(), start, {}, path_of);
       file != folder.files().end() && file->path().starts_with(start); ++file)
    version += input.covers(file->path()) ? share_of(*file) : 0;
  return version;
}

/// A task that reads its parent's files depends on those alone, even if it also names that parent in `after`.
bool is_for_order(const Graph& graph, const Edge& edge) {
  const EdgeKinds edge_kinds = graph.edge_kinds(edge);
  return edge_kinds.has_any(EdgeKind::failure | EdgeKind::end | EdgeKind::part | EdgeKind::head) ||
         (edge_kinds.has_any(EdgeKind::after) && edge.all.files == 0);
}

Dependency as_dependency(const Upstream::Item& item) {
  Dependency dependency;
  dependency.set_kind(item.kind);
  dependency.set_name(item.name.data(), item.name.size());
  dependency.set_version(item.version);
  if (item.kind == Dependency::PARENT) dependency.set_key(item.key);
  return dependency;
}

}  // namespace

std::uint64_t Upstream::Item::share() const {
  return kind == Dependency::JOIN || version == 0 ? version : hash_pair(key, version);
}

void Upstream::add_output(TaskId reader, FileId id, std::vector<Item>& items) const {
  const Workflow& workflow = results_->workflow();
  const File& file = workflow.files[id];
  const TaskId writer = file.writer.value_or(reader);
  const TaskEnd& end = (*ends_)[writer];
  const auto add = [&](const std::string& name, std::uint64_t version) {
    items.push_back({Dependency::OUTPUT, name, hash_text(0, name), version, end.executed});
  };
  const results::Result* const result = end.has_succeeded() ? results_->latest(writer) : nullptr;
  const files::Output* const output =
      result == nullptr
          ? nullptr
          : output_in(*result, file.path, index_of(id) - index_of(workflow.tasks[writer].outputs.front()));
  if (output == nullptr) return end.state == TaskState::skipped ? void() : add(file.path, 0);

  const std::span<const DeclaredInput> declared = workflow.graph.is_join(reader)
                                                      ? std::span<const DeclaredInput>()
                                                      : workflow.tasks[reader].declared_inputs;
  const auto takes_all = [&](const DeclaredInput& input) { return input.covers(file.path); };
  if (declared.empty() || is_node_local(file.path) || std::ranges::any_of(declared, takes_all))
    return add(file.path, output->version());
  for (const DeclaredInput& input : declared) {
    if (const std::uint64_t version = version_of_part(*output, input); version != 0) add(input.path, version);
  }
}

std::vector<Upstream::Item> Upstream::own_items_of(TaskId vertex) const {
  const Workflow& workflow = results_->workflow();
  const Graph& graph = workflow.graph;
  const Role role = graph.is_join(vertex) ? Role::work : workflow.tasks[vertex].role;
  const auto expansion = workflow.expansions.find(vertex);
  const bool is_driver = has_key_driver(workflow, vertex);
  std::vector<Item> items;
  // A sweep's members have their own inputs, and a sub-workflow's tasks their own definitions.
  for (const FileId id : role == Role::sweep ? std::span<const FileId>() : workflow.own_inputs(vertex)) {
    const File& file = workflow.files[id];
    const bool is_source = expansion != workflow.expansions.end() &&
                           is_within(expansion->second.sources.front().path, file.path);
    if (results_->is_known_by_writer(file) && !is_source) add_output(vertex, id, items);
  }
  for (const Edge& edge : graph.parents(vertex)) {
    if (graph.is_join(edge.parent) || !is_for_order(graph, edge)) continue;
    // A driver's jobs are its own work.
    if (is_driver && workflow.rules_of(edge.parent).is_captured()) continue;
    const TaskEnd& end = (*ends_)[edge.parent];
    const bool counts = end.has_succeeded() ||
                        (end.state == TaskState::failed &&
                         graph.edge_kinds(edge).has_any(EdgeKind::failure | EdgeKind::end | EdgeKind::part));
    if (end.state != TaskState::skipped)
      items.push_back({Dependency::PARENT, workflow.tasks[edge.parent].name,
                       results_->signature(edge.parent).key, counts ? end.stamp : 0,
                       counts ? end.executed : 0});
  }
  return items;
}

Upstream::Item Upstream::item_of_join(TaskId join) {
  if (const auto known = joins_.find(join); known != joins_.end()) return known->second;
  const Workflow& workflow = results_->workflow();
  const std::vector<Item> items = own_items_of(join);
  const std::string& step = workflow.step_of(workflow.graph.parents(join).front().parent).name;
  Item merged{Dependency::JOIN, step, hash_text(0, step), sum_of(items)};
  for (const Item& item : items) merged.executed = std::max(merged.executed, item.executed);
  return joins_[join] = merged;
}

std::vector<Upstream::Item> Upstream::items_of(TaskId task) {
  const Workflow& workflow = results_->workflow();
  std::vector<Item> items = own_items_of(task);
  for (const Edge& edge : workflow.graph.parents(task)) {
    if (workflow.graph.is_join(edge.parent) &&
        (workflow.tasks[task].role != Role::sweep || workflow.own_inputs(edge.parent).empty()))
      items.push_back(item_of_join(edge.parent));
  }
  if (!workflow.rules_of(task).may_start_without())
    std::erase_if(items, [](const Item& item) { return item.version == 0; });
  return items;
}

TaskEnd Upstream::end_of(TaskId task, TaskState state) {
  if (state != TaskState::succeeded && state != TaskState::failed) return {state};
  const Role role = results_->workflow().tasks[task].role;
  const bool loops = results_->workflow().rules_of(task).loops();
  // These tasks only pass on what their parents produced.
  if (role == Role::sweep || (role == Role::subworkflow_end && (!loops || state == TaskState::failed))) {
    const std::vector<Item> items = items_of(task);
    TaskEnd end{state, hash_pair(sum_of(items), static_cast<std::uint64_t>(state))};
    for (const Item& item : items) end.executed = std::max(end.executed, item.executed);
    return end;
  }
  const results::Result* const result = results_->latest(task);
  if (result == nullptr) return {state};
  if (role != Role::subworkflow_start || state == TaskState::failed)
    return {state, result->executed(), result->executed()};

  // A sub-workflow's tasks may read its inputs without declaring them.
  std::uint64_t stamp = hash_pair(result->generation(), result->upstream());
  for (const Dependency& input : result->dependencies()) {
    if (input.kind() == Dependency::INPUT || input.kind() == Dependency::OTHER_MATCHES)
      stamp += input.version();
  }
  return {state, stamp, result->executed()};
}

std::uint64_t sum_of(const std::vector<Upstream::Item>& items) {
  std::uint64_t sum = 0;
  for (const Upstream::Item& item : items) sum += item.share();
  return sum;
}

void set_upstream(results::Result& result, const std::vector<Upstream::Item>& items) {
  result.set_upstream(sum_of(items));
  for (const Upstream::Item& item : items) *result.add_dependencies() = as_dependency(item);
}

bool is_upstream(const Dependency& dependency) {
  return dependency.kind() == Dependency::OUTPUT || dependency.kind() == Dependency::PARENT ||
         dependency.kind() == Dependency::JOIN;
}

std::uint64_t key_of(const Dependency& dependency) {
  return dependency.kind() == Dependency::PARENT ? dependency.key() : hash_text(0, dependency.name());
}

}  // namespace weft
