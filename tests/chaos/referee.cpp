#include "weft/chaos/referee.hpp"

#include <algorithm>

#include "weft/resume/verdicts.hpp"

namespace weft::test {

Referee::Referee(World& world)
    : world_(&world),
      workflow_(&world.scenario.workflow),
      readers_(workflow_->files.size()),
      tasks_(workflow_->tasks.size()) {
  for (const TaskId task : workflow_->tasks.ids()) {
    by_name_.emplace(name_of(task), task);
    for (const FileId file : workflow_->inputs_of(task)) readers_[file].push_back(task);
  }
}

bool Referee::was_ever_accepted(TaskId task) const {
  return std::ranges::any_of(tasks_[task].recorded, [](const Event& event) { return event.process != 0; });
}

Disk Referee::inputs_of(TaskId task, const Disk& disk) const {
  Disk inputs;
  for (const FileId id : workflow_->inputs_of(task)) {
    const std::string& path = workflow_->files[id].path;
    const Disk& place = is_node_local(path) ? disk : world_->shared_disk;
    if (const auto file = place.find(path); file != place.end()) inputs.insert(*file);
  }
  return inputs;
}

int Referee::on_process_started(TaskId task, const Disk& disk) {
  OfTask& own = tasks_[task];
  require(own.process == 0, name_of(task), "runs twice at once");
  for (const TaskId parent : workflow_->graph.awaited_by(task))
    require(was_ever_accepted(parent), name_of(task), "started before its parent's success was recorded");
  own.inputs_at_start = inputs_of(task, disk);
  for (const FileId id : workflow_->inputs_of(task)) {
    const File& file = workflow_->files[id];
    const auto input = own.inputs_at_start.find(file.path);
    const Content wanted{accepted(file.writer.value_or(task)), true};
    require(input == own.inputs_at_start.end() ? vanished_.contains(file.path) : input->second == wanted,
            name_of(task), "started without the accepted " + file.path);
  }
  return own.process = ++processes_;
}

bool Referee::on_process_ended(TaskId task, const Disk& disk, bool succeeds) {
  OfTask& own = tasks_[task];
  const Disk inputs = inputs_of(task, disk);
  for (const auto& [path, content] : own.inputs_at_start)
    require(inputs.contains(path) ? inputs.at(path) == content : vanished_.contains(path), name_of(task),
            "had an input changed under it");
  const bool had_inputs = own.inputs_at_start.size() == workflow_->inputs_of(task).size();
  if (succeeds && had_inputs) own.last_success = own.process;
  own.process = 0;
  return had_inputs;
}

/// A local file goes with its writer's node, or is removed once all its readers have succeeded.
bool Referee::has_reason_to_run_again(TaskId task) const {
  return std::ranges::any_of(workflow_->tasks[task].outputs, [&](FileId id) {
    const std::string& path = workflow_->files[id].path;
    if (!is_node_local(path)) return !world_->shared_disk.contains(path);
    return !readers_[id].empty() && (tasks_[task].has_lost_node || vanished_.contains(path) ||
                                     std::ranges::all_of(readers_[id], [&](TaskId reader) {
                                       return was_ever_accepted(reader) || tasks_[reader].has_given_up;
                                     }));
  });
}

void Referee::on_attempt_ended(const journal::AttemptEnded& ended, std::size_t end) {
  const TaskId task = numbered_.at(ended.task());
  OfTask& own = tasks_[task];
  const auto outcome = static_cast<Outcome>(ended.outcome());
  require(own.process == 0, name_of(task), "is recorded as ended while it runs");
  own.losses += outcome == Outcome::lost_node ? 1 : 0;
  own.failures += outcome == Outcome::exit_status || outcome == Outcome::missing_input ? 1 : 0;
  if (outcome != Outcome::success) return;
  require(accepted(task) == 0 && own.last_success != 0, name_of(task),
          "has a result accepted twice, or one that it never gave");
  own.recorded.push_back({end, std::exchange(own.last_success, 0)});
  own.has_lost_node = false;
}

void Referee::on_record(const journal::Record& record, std::size_t end) {
  for (const journal::Planned::Task& task : record.planned().tasks()) {
    if (task.verdict() != static_cast<std::uint32_t>(Verdict::Kind::stands))
      numbered_.push_back(task_named(task.name()));
  }
  if (record.has_attempt_ended()) on_attempt_ended(record.attempt_ended(), end);
  if (record.has_attempt_returned()) tasks_[numbered_.at(record.attempt_returned())].recorded.pop_back();
  if (record.has_attempt_started()) {
    const TaskId task = numbered_.at(record.attempt_started().task());
    require(accepted(task) == 0 || has_reason_to_run_again(task), name_of(task),
            "runs again though its outputs survive");
    if (was_ever_accepted(task)) ++(*world_->tally)["output made again"];
    tasks_[task].recorded.push_back({end, 0});
    tasks_[task].node = NodeId{record.attempt_started().node()};
  }
  if (record.has_task_settled()) {
    const TaskId task = numbered_.at(record.task_settled().task());
    const auto state = static_cast<TaskState>(record.task_settled().state());
    tasks_[task].has_given_up = state != TaskState::succeeded;
    require(state != TaskState::failed || tasks_[task].failures > workflow_->step_of(task).retries ||
                tasks_[task].losses == 3,
            name_of(task), "failed with retries left");
  }
  if (!record.has_node_changed()) return;
  const auto state = static_cast<NodeState>(record.node_changed().state());
  ++(*world_->tally)[std::array{"node taken back", "node given up", "node set aside"}.at(
      static_cast<std::size_t>(state))];
  for (OfTask& task : tasks_)
    task.has_lost_node |= state == NodeState::lost && task.node == NodeId{record.node_changed().node()};
}

void Referee::on_takeover(std::size_t length) {
  require_nothing_running();
  numbered_.clear();
  for (OfTask& task : tasks_) {
    std::erase_if(task.recorded, [&](const Event& event) { return event.end > length; });
    task.failures = task.losses = task.last_success = 0;
    task.has_lost_node = true;
    task.has_given_up = false;
  }
}

void Referee::require_nothing_running() const {
  for (const TaskId task : tasks_.ids())
    require(tasks_[task].process == 0, name_of(task), "was left running");
}

void Referee::on_run_succeeded() const {
  require_nothing_running();
  for (const TaskId task : tasks_.ids()) {
    require(was_ever_accepted(task), name_of(task), "never succeeded, though the run did");
    for (const FileId id : workflow_->tasks[task].outputs) {
      const std::string& path = workflow_->files[id].path;
      if (is_node_local(path) || !readers_[id].empty()) continue;
      const auto result = world_->shared_disk.find(path);
      require(result != world_->shared_disk.end() && result->second == Content{accepted(task), true}, path,
              "is not the accepted result");
    }
  }
}

}  // namespace weft::test
