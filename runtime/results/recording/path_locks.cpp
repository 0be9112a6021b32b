#include "runtime/results/recording/path_locks.hpp"

namespace weft {

std::vector<std::string> PathLocks::shared_paths_of(TaskId task) const {
  const Workflow& workflow = results_->workflow();
  if (workflow.graph.is_plain() || workflow.tasks[task].role != Role::work) return {};
  std::vector<std::string> paths;
  for (const FileId id : workflow.tasks[task].outputs) {
    const File& file = workflow.files[id];
    // A sub-workflow that is yet to be read may update it too.
    if (file.is_updated || results_->writers_of(file.path).makers.size() > 1) paths.push_back(file.path);
  }
  return paths;
}

bool PathLocks::acquire(TaskId task) {
  const std::vector<std::string> paths = shared_paths_of(task);
  for (const std::string& path : paths) {
    if (Lock& lock = locks_[path]; lock.holder.value_or(task) != task) {
      lock.waiting.push_back(task);
      return false;
    }
  }
  for (const std::string& path : paths) locks_[path].holder = task;
  return true;
}

std::vector<TaskId> PathLocks::release(TaskId task) {
  std::vector<TaskId> woken;
  for (const std::string& path : locks_.empty() ? std::vector<std::string>() : shared_paths_of(task)) {
    Lock& lock = locks_[path];
    if (lock.holder != task) continue;
    lock.holder.reset();
    // A task that must also wait for another path leaves this lock to the next in line.
    while (!lock.holder && !lock.waiting.empty()) {
      const TaskId next = lock.waiting.front();
      lock.waiting.pop_front();
      if (acquire(next)) woken.push_back(next);
    }
  }
  return woken;
}

}  // namespace weft
