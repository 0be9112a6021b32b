#include "runtime/results/task_results.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "runtime/disk/hash.hpp"

namespace weft {

using results::Result;

TaskResults::TaskResults(const Workflow& whole, Workspace workspace, Scope scope)
    : whole_(&whole),
      workspace_(std::move(workspace)),
      scope_(std::move(scope)),
      digests_(disk(), [this](const std::string& path) { return record().last_seen(path); }),
      versions_(disk(), digests_) {
  tasks_.reserve(whole.tasks.size());
  signatures_.reserve(whole.tasks.size());
  take_new_tasks();
}

void TaskResults::take_new_tasks() {
  while (signatures_.size() < whole_->tasks.size()) {
    const auto task = static_cast<TaskId>(signatures_.size());
    Signature signature = Signature::of(*whole_, task, scope_.workflow);
    // Two branches, or the iterations of a loop, may write the same files.
    while (!tasks_.try_emplace(signature.key, task).second)
      signature.key = hash_pair(signature.key, ++repeats_[signature.key]);
    signatures_.add(signature);
  }
}

const Result* TaskResults::usable(TaskId task) const {
  const Result* const result = latest(task);
  return result != nullptr && (scope_.resumes || is_of_this_round(*result)) ? result : nullptr;
}

std::optional<TaskId> TaskResults::task_of(const Result& result) const {
  const auto task = tasks_.find(result.key());
  return task == tasks_.end() ? std::nullopt : std::optional(task->second);
}

const Result* TaskResults::result_by_name(TaskId task) {
  if (!keys_by_name_) {
    auto& keys = keys_by_name_.emplace();
    for (const results::Result& result : record().results()) {
      const std::uint64_t key = result.key();
      if (result.workflow() != scope_.workflow || tasks_.contains(key)) continue;
      std::uint64_t& newest = keys.try_emplace(result.task(), key).first->second;
      if (record().find(newest)->ended() < result.ended()) newest = key;
    }
  }
  const auto key = keys_by_name_->find(whole_->tasks[task].name);
  return key == keys_by_name_->end() ? nullptr : record().find(key->second);
}

const TaskResults::Writers& TaskResults::writers_of(const std::string& path) {
  static const Writers kNone;
  for (; files_indexed_ < whole_->files.size(); ++files_indexed_) {
    const auto id = static_cast<FileId>(files_indexed_);
    const File& file = whole_->files[id];
    if (!file.writer || file.is_pattern) continue;
    Writers& writers = writers_[file.path];
    std::vector<FileId>& of_work = file.is_updated ? writers.updaters : writers.makers;
    (whole_->tasks[*file.writer].role == Role::work ? of_work : writers.outer).push_back(id);
  }
  const auto writers = writers_.find(path);
  return writers == writers_.end() ? kNone : writers->second;
}

void TaskResults::for_each_holder(const std::string& path, const std::function<void(const File&)>& visit) {
  for (std::string holder = path; !holder.empty(); holder.resize(parent_of(holder).size())) {
    const Writers& writers = writers_of(holder);
    for (const FileId file : writers.makers) visit(whole_->files[file]);
    for (const FileId file : writers.outer) visit(whole_->files[file]);
    // A whole sweep may update one file, so only the last updater is visited.
    if (!writers.updaters.empty()) visit(whole_->files[writers.updaters.back()]);
  }
}

std::vector<std::string> TaskResults::outputs_of(TaskId task) const {
  std::vector<std::string> paths;
  for (const FileId file : whole_->tasks[task].outputs) paths.push_back(whole_->files[file].path);
  return paths;
}

bool TaskResults::is_known_by_writer(const File& file) const {
  return file.writer && !file.is_updated && whole_->tasks[*file.writer].role == Role::work;
}

const files::Output* output_in(const Result& result, const std::string& path, std::size_t position) {
  const auto& outputs = result.outputs();
  const auto has_path = [&](const files::Output& output) { return output.path() == path; };
  const auto likely =
      outputs.begin() + std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(position), outputs.size());
  const auto found =
      likely != outputs.end() && has_path(*likely) ? likely : std::ranges::find_if(outputs, has_path);
  return found == outputs.end() ? nullptr : &*found;
}

}  // namespace weft
