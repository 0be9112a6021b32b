#include "tests/chaos/task_catalog.hpp"

namespace weft::test {

void TaskCatalog::update(const Workflow& whole) {
  current_.clear();
  for (const TaskId task : whole.tasks.ids()) {
    const std::string name =
        whole.expansions.contains(task) ? whole.name_once_read(task) : whole.tasks[task].name;
    if (!numbers_.contains(name)) numbers_[name] = entries_.add({name});
    current_.push_back(numbers_[name]);
  }
  readers_.clear();
  const Graph& graph = whole.graph;
  for (const TaskId task : whole.tasks.ids()) {
    const TaskId number = current_[index_of(task)];
    Entry& entry = entries_[number];
    entry = {entry.name, whole.tasks[task].name, whole.tasks[task].role, whole.step_of(task),
             whole.tasks[task].is_past};
    for (const FileId id : whole.inputs_of(task)) {
      const File& file = whole.files[id];
      entry.reads_source |= file.path == "source";
      if (!file.writer) continue;
      entry.inputs.push_back({file.path, current_[index_of(*file.writer)]});
      readers_[{entry.inputs.back().writer, file.path}].push_back(number);
    }
    for (const FileId file : whole.tasks[task].outputs) {
      if (!whole.files[file].is_updated) entry.outputs.push_back(whole.files[file].path);
    }
    for (const Edge& edge : graph.parents(task)) {
      for (const Edge& direct : graph.is_join(edge.parent) ? graph.parents(edge.parent) : std::span(&edge, 1))
        entry.parents.emplace_back(current_[index_of(direct.parent)], graph.edge_kinds(direct));
    }
  }
  add_unread_readers(whole);
}

void TaskCatalog::add_unread_readers(const Workflow& whole) {
  for (const auto& [task, expansion] : whole.expansions) {
    for (const FileId id : expansion.wanted) {
      const File& file = whole.files[id];
      readers_[{current_[index_of(file.writer.value_or(task))], file.path}].push_back(
          current_[index_of(task)]);
    }
  }
}

const std::vector<TaskId>& TaskCatalog::readers_of(TaskId writer, const std::string& path) const {
  static const std::vector<TaskId> kNone;
  const auto readers = readers_.find({writer, path});
  return readers == readers_.end() ? kNone : readers->second;
}

}  // namespace weft::test
