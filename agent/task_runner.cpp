#include "weft/agent/task_runner.hpp"

#include <algorithm>

#include "weft/os/process_tree.hpp"

namespace weft {

TaskRunner::TaskRunner(const std::string& node, const wire::RunPlaces& places, const os::Path& local_parent,
                       CorePool cores)
    : setting_(node, places.workflow_folder(), local_parent),
      cores_(std::move(cores)),
      log_(output_log_path(places.output_folder(), node)) {
  os::adopt_orphans();
}

TaskRunner::~TaskRunner() { os::kill_descendants(); }

void TaskRunner::stop_all() {
  for (RunningTask& task : tasks_) task.stop();
}

std::vector<int> TaskRunner::descriptors() const {
  std::vector<int> open;
  for (const RunningTask& task : tasks_) {
    if (task.output_descriptor() >= 0) open.push_back(task.output_descriptor());
  }
  return open;
}

RunningTask::Duration TaskRunner::time_to_deadline() const {
  auto soonest = RunningTask::Duration::max();
  for (const RunningTask& task : tasks_) soonest = std::min(soonest, task.time_to_deadline());
  return soonest;
}

std::vector<wire::TaskEnded> TaskRunner::advance(const std::vector<int>& readable) {
  for (RunningTask& task : tasks_) {
    if (std::ranges::count(readable, task.output_descriptor()) > 0) task.read_output();
  }
  while (const auto exit = os::reap_child()) {
    const auto task = std::ranges::find(tasks_, exit->pid, &RunningTask::pid);
    if (task != tasks_.end()) task->on_exit(*exit);
  }
  std::vector<wire::TaskEnded> ended;
  for (auto task = tasks_.begin(); task != tasks_.end();) {
    auto report = task->advance();
    if (report) ended.push_back(std::move(*report));
    task = report ? tasks_.erase(task) : std::next(task);
  }
  return ended;
}

}  // namespace weft
