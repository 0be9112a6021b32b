#include "weft/model/workflow.hpp"

#include <algorithm>

namespace weft {

void Workflow::resize_files(const IdVector<FileId, Bytes>& sizes) {
  for (const TaskId reader : graph.vertices()) {
    for (const FileId id : own_inputs(reader)) {
      const File& file = files[id];
      const auto growth = static_cast<double>(sizes[id].count - file.size.count);
      if (file.writer && growth != 0) graph.add_bytes(*file.writer, reader, growth, is_node_local(file.path));
    }
  }
  for (const FileId id : files.ids()) files[id].size = sizes[id];
}

std::vector<FileId> Workflow::inputs_of(TaskId task) const {
  std::vector<FileId> all = tasks[task].inputs;
  for (const Edge& edge : graph.parents(task)) {
    if (!graph.is_join(edge.parent)) continue;
    const std::vector<FileId>& shared = own_inputs(edge.parent);
    all.insert(all.end(), shared.begin(), shared.end());
  }
  sort_and_drop_repeats(all);
  return all;
}

bool Workflow::has_local_output(TaskId task) const {
  return std::ranges::any_of(tasks[task].outputs,
                             [&](FileId file) { return is_node_local(files[file].path); });
}

std::string Workflow::name_once_read(TaskId task) const {
  const std::string& own = tasks[task].name;
  if (tasks[task].role == Role::sweep) return own;
  return own + '/' + (rules_of(task).loops() ? std::to_string(expansions.at(task).iteration) + '/' : "");
}

std::size_t Workflow::shown_task_count() const {
  return std::ranges::count(tasks, false, &Task::is_expanded);
}

std::vector<TaskId> Workflow::drivers() const {
  std::vector<TaskId> found;
  for (const TaskId task : has_driver() ? tasks.ids() : IdRange<TaskId>(0)) {
    if (rules_of(task).capture == Capture::driver && tasks[task].role == Role::work) found.push_back(task);
  }
  return found;
}

bool Workflow::has_driver() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.rules().capture == Capture::driver; });
}

bool Workflow::rests_on_guess() const {
  return !expansions.empty() || (has_driver() && least_makespan == Seconds{0}) ||
         std::ranges::any_of(steps, [](const Step& step) { return step.estimate.is_guess(); });
}

}  // namespace weft
