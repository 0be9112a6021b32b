#include <algorithm>
#include <cctype>
#include <unordered_map>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/limits.hpp"
#include "report/data/exports.hpp"
#include "report/data/json_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::report {
namespace {

/// The format allows few characters in ids. If a name has others, they are replaced, and a number keeps the
/// id unique.
std::string id_for(std::string name, std::size_t number) {
  const std::string typed = name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '.'; },
      '_');
  return name == typed ? name : fmt::format("{}..{}", name, number);
}

std::string timestamp_of(Seconds since_1970) {
  return fmt::format("{:%FT%T}Z", fmt::gmtime(static_cast<std::time_t>(since_1970.count())));
}

class InstanceWriter {
 public:
  InstanceWriter(const RunStatus& status, const Workflow& workflow)
      : status_(&status),
        workflow_(&workflow),
        graph_(status.shape.graph()),
        is_listed_(status.tasks.id_limit()),
        parents_(status.tasks.id_limit()),
        children_(status.tasks.id_limit()) {
    for (const TaskId task : status.tasks.ids())
      is_listed_[task] =
          status.tasks[task].state == TaskState::succeeded && status.tasks[task].attempt_count() > 0;
    for (const TaskId task : workflow.tasks.ids()) defined_.emplace(workflow.tasks[task].name, task);
    if (graph_.dependency_count() > limits::kEdges)
      throw InputError("WfFormat lists every pair of tasks, and this run is " + limits::past_edges());
    for (const TaskId task : graph_.task_order()) {
      for (const TaskId parent : graph_.awaited_by(task)) {
        // If a parent is not listed, the task depends on that parent's parents instead.
        is_listed_[parent] ? parents_[task].push_back(parent)
                           : void(parents_[task].insert(parents_[task].end(), parents_[parent].begin(),
                                                        parents_[parent].end()));
      }
      sort_and_drop_repeats(parents_[task]);
      for (const TaskId parent : is_listed_[task] ? parents_[task] : std::vector<TaskId>())
        children_[parent].push_back(task);
    }
  }

  Json write() {
    Json tasks = Json::array();
    Json runs = Json::array();
    for (const TaskId task : status_->tasks.ids()) {
      if (!is_listed_[task]) continue;
      tasks.push_back(specification_of(task));
      runs.push_back(execution_of(task));
    }
    if (tasks.empty()) throw InputError("no task has succeeded, so there is nothing to write as WfFormat");
    Json files = Json::array();
    for (const auto& [id, size] : sizes_) files.push_back({{"id", id}, {"sizeInBytes", size.count}});
    Json machines = Json::array();
    for (const NodeStatus& node : status_->nodes)
      machines.push_back(
          {{"nodeName", node.name}, {"system", "linux"}, {"cpu", {{"coreCount", std::max(node.cores, 1)}}}});
    const std::string began =
        timestamp_of(status_->started.value_or(std::chrono::system_clock::time_point()).time_since_epoch());
    return {{"name", status_->name},
            {"createdAt", began},
            {"schemaVersion", "1.5"},
            {"runtimeSystem", {{"name", "weft"}, {"version", WEFT_VERSION}}},
            {"workflow",
             {{"specification", {{"tasks", std::move(tasks)}, {"files", std::move(files)}}},
              {"execution",
               {{"makespanInSeconds", status_->makespan.value_or(status_->elapsed).count()},
                {"executedAt", began},
                {"tasks", std::move(runs)},
                {"machines", std::move(machines)}}}}}};
  }

 private:
  std::string id_of(TaskId task) const { return id_for(status_->tasks[task].name, index_of(task)); }
  Json ids_of(const std::vector<TaskId>& tasks) const {
    Json ids = Json::array();
    for (const TaskId task : tasks) ids.push_back(id_of(task));
    return ids;
  }

  /// For outputs, `sizes` holds the measured sizes.
  Json ids_of(const std::vector<FileId>& files, const std::vector<Bytes>& sizes) {
    Json ids = Json::array();
    for (std::size_t place = 0; place < files.size(); ++place) {
      const File& file = workflow_->files[files[place]];
      const auto local = LocalPath::parse(file.path);
      const std::string path = local ? "local." + local->relative() : file.path;
      const std::string id = id_for(path, index_of(files[place]));
      Bytes& size = sizes_.try_emplace(id, file.size).first->second;
      if (place < sizes.size()) size = sizes[place];
      ids.push_back(id);
    }
    return ids;
  }

  Json specification_of(TaskId task) {
    Json entry{{"name", status_->shape.step_of(task).name},
               {"id", id_of(task)},
               {"parents", ids_of(parents_[task])},
               {"children", ids_of(children_[task])}};
    const auto defined = defined_.find(status_->tasks[task].name);
    if (defined == defined_.end()) return entry;
    entry["inputFiles"] = ids_of(workflow_->inputs_of(defined->second), {});
    entry["outputFiles"] =
        ids_of(workflow_->tasks[defined->second].outputs, status_->tasks[task].last_attempt()->output_sizes);
    return entry;
  }

  Json execution_of(TaskId task) const {
    const AttemptStatus& last = *status_->tasks[task].last_attempt();
    const Seconds start = status_->tasks[task].start();
    const Seconds end = last.end.value_or(last.start);
    Json machines = Json::array({status_->nodes[last.node].name});
    for (const NodeId partner : last.partners) machines.push_back(status_->nodes[partner].name);
    return {{"id", id_of(task)},
            {"runtimeInSeconds", (end - start).count()},
            {"executedAt", timestamp_of(last.time_zero + start)},
            {"coreCount", status_->shape.step_of(task).needs.cores},
            {"avgCPU", end > last.start ? 100 * (last.cpu_time / (end - last.start)) : 0},
            {"memoryInBytes", last.peak_memory.count},
            {"machines", std::move(machines)}};
  }

  const RunStatus* status_;
  const Workflow* workflow_;
  Graph graph_;
  PerTask<bool> is_listed_;
  PerTask<std::vector<TaskId>> parents_;
  PerTask<std::vector<TaskId>> children_;
  std::unordered_map<std::string_view, TaskId> defined_;
  std::map<std::string, Bytes> sizes_;
};

}  // namespace

std::string run_wfformat(const RunStatus& status, const Workflow& workflow) {
  if (!status.has_shape()) throw InputError("the run has started no task");
  return dump(InstanceWriter(status, workflow).write()) + "\n";
}

}  // namespace weft::report
