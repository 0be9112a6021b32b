#include "tests/chaos/invariant_checker.hpp"

#include <algorithm>

#include "runtime/resume/rerun_decision.hpp"
#include "tests/chaos/record_log.hpp"

namespace weft::test {

void InvariantChecker::on_workflow(const Workflow& whole) {
  catalog_.update(whole);
  tasks_.resize(catalog_.size());
}

/// A task that need not wait for all its parents may start without their files.
Contents InvariantChecker::expected_inputs_of(TaskId task) const {
  Contents expected;
  for (const auto& [path, writer] : catalog_[task].inputs) {
    if (was_ever_accepted(writer) && catalog_[writer].role == Role::work &&
        !catalog_[task].step.rules().may_start_without())
      expected[path] = {accepted(writer), true, source_version_of(accepted(writer))};
  }
  return expected;
}

std::optional<Content> InvariantChecker::content_of(const std::string& path, const Contents& disk) const {
  if (!is_node_local(path)) return world_->shared_disk.content_of(path);
  return disk.contains(path) ? std::optional(disk.at(path)) : std::nullopt;
}

bool InvariantChecker::is_same(const std::optional<Content>& found, const Content& expected) const {
  return found == expected || (found && (world_->has_lost_records || world_->has_lost_reports) &&
                               found->digest() == expected.digest());
}

int InvariantChecker::expected_source_version_of(TaskId task) const {
  int source_version = catalog_[task].reads_source ? world_->source_version : 0;
  for (const auto& [path, content] : expected_inputs_of(task))
    source_version = std::max(source_version, content.source_version);
  return source_version;
}

int InvariantChecker::on_process_started(TaskId task, NodeId node, const wire::StartTask& order,
                                         const Contents& disk) {
  TaskHistory& own = tasks_[task];
  require(own.processes.size() < (catalog_[task].step.rules().speculates ? 2U : 1U) &&
              !own.processes.contains(node),
          name_of(task), "runs too often at once");
  if (!own.processes.empty()) ++(*world_->tally)["second attempt"];
  // The last coordinator's order may arrive late, when the next has yet to read the task's sub-workflow
  // again.
  if (std::ranges::count(catalog_.current(), task) > 0) patterns_.require_parents_allow_start(task);
  patterns_.require_own_rules_allow_start(task, order);
  TaskHistory::Process& process = own.processes[node] = {.inputs_at_start = expected_inputs_of(task)};
  for (auto& [path, wanted] : process.inputs_at_start) {
    const std::optional<Content> found = content_of(path, disk);
    require(found ? is_same(found, wanted) : vanished_.contains(path), name_of(task),
            "started without the accepted " + path);
    wanted = found.value_or(Content{});
  }
  source_versions_.push_back(expected_source_version_of(task));
  return process.number = static_cast<int>(source_versions_.size()) - 1;
}

bool InvariantChecker::on_process_ended(TaskId task, NodeId node, const Contents& disk, bool succeeds) {
  TaskHistory& own = tasks_[task];
  const TaskHistory::Process process = own.processes.extract(node).mapped();
  bool had_inputs = true;
  for (const auto& [path, content] : process.inputs_at_start) {
    const std::optional<Content> found = content_of(path, disk);
    require(!content.is_whole || (found ? found == content : vanished_.contains(path)), name_of(task),
            "had an input changed under it");
    had_inputs &= content.is_whole;
  }
  if (succeeds && had_inputs) own.last_success[node] = process.number;
  return had_inputs;
}

/// A task may run again only to replace an output. A local file is lost with its writer's node, and is
/// removed once all its readers have ended.
bool InvariantChecker::has_reason_to_run_again(TaskId task) const {
  if (catalog_[task].role == Role::subworkflow_end && !catalog_[task].outputs.empty()) return true;
  return std::ranges::any_of(catalog_[task].outputs, [&](const std::string& path) {
    if (!is_node_local(path)) return content_of(path, {}).value_or(Content{-1}).writer < 0;
    const std::vector<TaskId>& readers = catalog_.readers_of(task, path);
    return !readers.empty() && (tasks_[task].has_lost_node || vanished_.contains(path) ||
                                std::ranges::all_of(readers, [&](TaskId reader) {
                                  return was_ever_accepted(reader) || has_ended(tasks_[reader].state);
                                }));
  });
}

void InvariantChecker::on_rerun_decision(TaskId task, const journal::Planned::Task& planned) {
  const auto rerun_decision = static_cast<RerunDecision::Kind>(planned.rerun_decision());
  TaskHistory& own = tasks_[task];
  if (!was_ever_accepted(task)) own.recorded = std::exchange(own.before_resume, {});
  // The outputs that an unsuccessful attempt had moved aside have been put back.
  while (!own.recorded.empty() && own.recorded.back().process == 0) own.recorded.pop_back();
  // A resume reads a glob or a sub-workflow itself, if all the tasks before it are up to date.
  if (planned.is_expanded() && rerun_decision == RerunDecision::Kind::up_to_date && own.recorded.empty()) {
    source_versions_.push_back(0);
    own.recorded.push_back({0, static_cast<int>(source_versions_.size()) - 1});
  }
  if (rerun_decision == RerunDecision::Kind::up_to_date) own.state = static_cast<TaskState>(planned.state());
  if (rerun_decision == RerunDecision::Kind::up_to_date && own.state != TaskState::succeeded &&
      !own.recorded.empty())
    own.before_resume = std::exchange(own.recorded, {});
}

/// A resume may discard a result only after an edit or a loss, or if one of the task's parents must run.
void InvariantChecker::on_plan(const journal::Planned& plan) {
  std::set<TaskId> rerun;
  PerTask<bool> had_result;
  for (const TaskId task : tasks_.ids()) had_result.add(was_ever_accepted(task));
  for (int index = 0; index < plan.tasks_size(); ++index) {
    const auto rerun_decision = static_cast<RerunDecision::Kind>(plan.tasks(index).rerun_decision());
    on_rerun_decision(catalog_.current().at(index), plan.tasks(index));
    if (rerun_decision != RerunDecision::Kind::up_to_date) numbered_.push_back(catalog_.current().at(index));
    if (rerun_decision == RerunDecision::Kind::runs) rerun.insert(catalog_.current().at(index));
  }
  for (const TaskId task : tasks_.ids()) {
    const bool is_gone = std::ranges::count(catalog_.current(), task) == 0;
    if (!is_gone && !rerun.contains(task)) continue;
    const bool has_cause = world_->was_edited || world_->has_lost_records || has_reason_to_run_again(task) ||
                           std::ranges::any_of(catalog_[task].parents, [&](const auto& parent) {
                             return std::ranges::count(numbered_, parent.first) > 0;
                           });
    require(is_gone || !had_result[task] || !was_ever_accepted(task) || has_cause ||
                !world_->scenario.workflow.graph.is_plain(),
            name_of(task), "lost its result in a resume");
    TaskHistory& own = tasks_[task];
    if (was_ever_accepted(task)) own.before_resume = own.recorded;
    own.recorded.clear();
    own.state = TaskState::pending;
    own.was_declined_before |= std::exchange(own.was_declined, false);
  }
}

void InvariantChecker::on_attempt_started(const journal::AttemptStarted& started, std::size_t record_writes) {
  const TaskId task = numbered_.at(started.task());
  require(accepted(task) == 0 || started.is_inherited() || has_reason_to_run_again(task), name_of(task),
          "runs again though its outputs survive");
  require(!was_ever_accepted(task) || world_->has_had_fault || coordinator_ > 1 ||
              catalog_[task].role != Role::work,
          name_of(task), "runs again though nothing has failed");
  if (was_ever_accepted(task)) ++(*world_->tally)["output made again"];
  tasks_[task].recorded.push_back({record_writes, 0});
  tasks_[task].node = NodeId{started.node()};
}

void InvariantChecker::on_attempt_ended(const AttemptEnded& ended, std::size_t record_writes) {
  const TaskId task = numbered_.at(ended.task());
  TaskHistory& own = tasks_[task];
  const auto outcome = static_cast<Outcome>(ended.outcome());
  require(!own.processes.contains(own.node), name_of(task), "is recorded as ended while it runs");
  own.losses += outcome == Outcome::lost_node ? 1 : 0;
  own.failures +=
      outcome == Outcome::exit_status || outcome == Outcome::missing_input || outcome == Outcome::timeout ? 1
                                                                                                          : 0;
  if (outcome == Outcome::timeout) {
    world_->has_timed_out = true;
    ++(*world_->tally)["task too long for any job"];
  }
  require(outcome != Outcome::lost_node || world_->has_had_fault, name_of(task),
          "lost its node though nothing has failed");
  // A node that is cut off may have a success to report. Its files stand if the task does not run again.
  world_->has_lost_reports |=
      own.last_success[own.node] != 0 &&
      (outcome == Outcome::stopped ||
       (outcome == Outcome::lost_node && (was_ever_accepted(task) || !own.before_resume.empty())));
  own.was_declined = outcome == Outcome::declined;
  own.was_refused = outcome == Outcome::refused;
  if (outcome == Outcome::again) {
    ++own.iterations;
    if (std::ranges::none_of(catalog_[task].outputs, is_node_local)) own.failures = own.losses = 0;
    ++(*world_->tally)["loop repeated"];
  }
  if (outcome != Outcome::success) return;
  require(accepted(task) == 0 && own.last_success[own.node] != 0, name_of(task),
          "has a result accepted twice, or one that it never gave");
  own.recorded.push_back({record_writes, std::exchange(own.last_success[own.node], 0)});
  require(own.processes.empty() || coordinator_ > 1, name_of(task),
          "has a result while another attempt runs");
  own.has_lost_node = false;
}

void InvariantChecker::on_finished(TaskId task, TaskState state) {
  TaskHistory& own = tasks_[task];
  own.state = state;
  own.has_given_up = state != TaskState::succeeded;
  // A sub-workflow that has not been read again stands for the whole of it, and so takes over its failure.
  const std::string& name = catalog_[task].name_in_run;
  const bool had_given_up = own.has_given_up ? !given_up_.insert(name).second : given_up_.erase(name) > 0;
  const bool has_failed_part = std::ranges::any_of(catalog_[task].parents, [&](const auto& parent) {
    return parent.second.has_any(EdgeKind::part) && tasks_[parent.first].has_given_up;
  });
  // A loss does not count if a second attempt went on.
  const bool has_lost_too_many = catalog_[task].step.rules().speculates ? own.losses >= 3 : own.losses == 3;
  require(state != TaskState::failed || own.failures > catalog_[task].step.retries || has_lost_too_many ||
              own.was_refused || has_failed_part || had_given_up,
          name_of(task), "failed with retries left");
  if (state == TaskState::skipped) patterns_.require_reason_to_skip(task);
}

void InvariantChecker::on_record(const journal::Record& record, std::size_t record_writes) {
  log_record(world_->now, record, catalog_, numbered_);
  if (record.has_planned()) on_plan(record.planned());
  if (record.incident().find("has the result of") != std::string::npos)
    ++(*world_->tally)["second attempt won"];
  if (record.has_attempt_ended()) on_attempt_ended(record.attempt_ended(), record_writes);
  if (record.has_attempt_returned()) tasks_[numbered_.at(record.attempt_returned())].recorded.pop_back();
  if (record.has_attempt_started()) on_attempt_started(record.attempt_started(), record_writes);
  if (record.task_checked().is_up_to_date()) {
    TaskHistory& own = tasks_[numbered_.at(record.task_checked().task())];
    if (own.recorded.empty()) own.recorded = own.before_resume;
    require(!own.recorded.empty(), name_of(numbered_.at(record.task_checked().task())),
            "is up to date, but has never run");
    ++(*world_->tally)["task found up to date"];
  }
  if (record.has_task_finished())
    on_finished(numbered_.at(record.task_finished().task()),
                static_cast<TaskState>(record.task_finished().state()));
  if (record.has_expansion_input_refused()) {
    const TaskId task = numbered_.at(record.expansion_input_refused().task());
    require(record.expansion_input_refused().outcome() == static_cast<std::uint32_t>(Outcome::declined),
            name_of(task), "was refused: " + record.expansion_input_refused().cause());
    tasks_[task].was_declined = true;
  }
  for (const journal::Grown::Expanded& expanded : record.grown().expanded()) {
    TaskHistory& reader = tasks_[numbered_.at(expanded.task())];
    if (!expanded.expansion_input().empty())
      reader.recorded.push_back({record_writes, std::exchange(reader.last_success[reader.node], 0)});
    ++(*world_->tally)["workflow grew"];
  }
  numbered_.insert(numbered_.end(), catalog_.current().end() - record.grown().tasks_size(),
                   catalog_.current().end());
  if (record.allocation_changed().has_ended()) on_local_disk_lost(NodeId{record.allocation_changed().node()});
  if (!record.has_node_changed()) return;
  const auto state = static_cast<NodeState>(record.node_changed().state());
  ++(*world_->tally)[std::array{"node taken back", "node given up", "node set aside"}.at(
      static_cast<std::size_t>(state))];
  if (state == NodeState::lost) on_local_disk_lost(NodeId{record.node_changed().node()});
}

void InvariantChecker::on_local_disk_lost(NodeId node) {
  for (TaskHistory& task : tasks_) task.has_lost_node |= task.node == node;
}

void InvariantChecker::on_takeover(int coordinator, bool takes_agents_over) {
  earlier_numberings_[std::exchange(coordinator_, coordinator)] = std::exchange(numbered_, {});
  if (!takes_agents_over) require_nothing_running();
  if (!takes_agents_over) given_up_.clear();
  // A file is removed once its readers are cancelled, and the next coordinator may run those after all.
  for (const TaskId task : tasks_.ids()) tasks_[task].has_lost_node |= has_reason_to_run_again(task);
  for (TaskHistory& task : tasks_) {
    task.losses = 0;
    // A takeover itself loses no file, except those of loops over sub-workflows.
    task.has_lost_node |= !takes_agents_over || !world_->scenario.workflow.graph.is_plain();
    if (takes_agents_over) continue;
    std::erase_if(task.recorded, [&](const TaskHistory::Event& event) {
      return event.record_writes > world_->record_writes;
    });
    task.failures = 0;
    task.last_success.clear();
    task.has_given_up = false;
  }
}

void InvariantChecker::require_nothing_running() const {
  for (const TaskId task : tasks_.ids())
    require(tasks_[task].processes.empty(), name_of(task), "was left running");
}

void InvariantChecker::on_run_succeeded() const {
  require_nothing_running();
  for (const TaskId task : catalog_.current()) {
    patterns_.require_success_or_recovery(task);
    if (!was_ever_accepted(task) || catalog_[task].role != Role::work || catalog_[task].is_past) continue;
    require(source_version_of(accepted(task)) == expected_source_version_of(task), name_of(task),
            "has a stale result");
    for (const std::string& path : catalog_[task].outputs) {
      if (is_node_local(path) || !catalog_.readers_of(task, path).empty()) continue;
      const std::optional<Content> found = content_of(path, {});
      require(is_same(found, {accepted(task), true, source_version_of(accepted(task))}), path,
              fmt::format("is not the accepted result of process {}, but {} from {}", accepted(task),
                          found.value_or(Content{}).is_whole ? "whole" : "partial or missing",
                          found.value_or(Content{}).writer));
    }
  }
}

}  // namespace weft::test
