#include "tests/chaos/cast.hpp"

namespace weft::test {

std::vector<TaskId> Cast::meet(const Workflow& whole) {
  std::vector<TaskId> present;
  for (const TaskId task : whole.tasks.ids()) {
    const std::string name =
        whole.expansions.contains(task) ? whole.name_once_read(task) : whole.tasks[task].name;
    if (!numbers_.contains(name)) numbers_[name] = members_.add({name});
    present.push_back(numbers_[name]);
  }
  readers_.clear();
  const Graph& graph = whole.graph;
  for (const TaskId task : whole.tasks.ids()) {
    const TaskId number = present[index_of(task)];
    Member& member = members_[number];
    member = {member.name, whole.tasks[task].role, whole.step_of(task), whole.tasks[task].is_past};
    for (const FileId id : whole.inputs_of(task)) {
      const File& file = whole.files[id];
      member.reads_source |= file.path == "source";
      if (!file.writer) continue;
      member.inputs.push_back({file.path, present[index_of(*file.writer)]});
      readers_[{member.inputs.back().writer, file.path}].push_back(number);
    }
    for (const FileId file : whole.tasks[task].outputs) member.outputs.push_back(whole.files[file].path);
    for (const Edge& edge : graph.parents(task)) {
      for (const Edge& direct : graph.is_join(edge.parent) ? graph.parents(edge.parent) : std::span(&edge, 1))
        member.parents.emplace_back(present[index_of(direct.parent)], graph.edge_kinds(direct));
    }
  }
  for (const auto& [task, expansion] : whole.expansions) {
    for (const FileId id : expansion.wanted) {
      const File& file = whole.files[id];
      readers_[{present[index_of(file.writer.value_or(task))], file.path}].push_back(present[index_of(task)]);
    }
  }
  return present;
}

const std::vector<TaskId>& Cast::readers_of(TaskId writer, const std::string& path) const {
  static const std::vector<TaskId> kNone;
  const auto readers = readers_.find({writer, path});
  return readers == readers_.end() ? kNone : readers->second;
}

}  // namespace weft::test
