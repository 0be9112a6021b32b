#include "agent/task/task_runner.hpp"

#include <algorithm>

#include "base/os/process_tree.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft::agent {
namespace {

/// A task that is held this long waits for one that was not brief after all, and another node may be free for
/// it.
constexpr Seconds kLongestHold{0.1};

}  // namespace

TaskRunner::TaskRunner(NodeContext node, FileTransfer& transfer, wire::Holdings& holdings)
    : node_(std::move(node)), transfer_(&transfer), holdings_(&holdings) {
  os::adopt_orphans();
}

TaskRunner::~TaskRunner() { os::kill_descendants(); }

void TaskRunner::adopt(const wire::Adoption& adoption, double time) {
  const bool is_new = holdings_->is_of_new_coordinator(adoption);
  holdings_->adopt(adoption, time - node_.clock.now());
  if (is_new) {
    is_stopping_ = false;
    node_.clock = {};
    node_.log = std::make_shared<OutputLogWriter>(
        output_log_path(adoption.output_folder(), node_.environment.log_name()));
  }
  tasks_.remove_if([&](RunningTask& task) {
    if (const wire::AttemptId* const id = wire::adopted_id(adoption, task.name())) {
      task.on_adopted(*id, is_new);
      return false;
    }
    if (task.pid() != 0) os::kill_all([&] { return os::processes_of_session(task.pid()); });
    os::kill_processes_with_variable(kAttemptVariable, {task.name()});
    return true;
  });
}

void TaskRunner::take(const wire::Orders& orders) {
  holdings_->on_orders(orders);
  node_.clock.advance_to(orders.time());
  for (const wire::Patience& patience : orders.patience()) {
    if (RunningTask* const task = find(patience.attempt())) task->grant(Seconds(patience.seconds()));
  }
  if (!orders.lost_attempts().empty())
    os::kill_processes_with_variable(kAttemptVariable,
                                     {orders.lost_attempts().begin(), orders.lost_attempts().end()});
  for (const wire::StartTask& order : orders.starts()) {
    if (order.lanes() > 0) {
      held_.push_back({order});
    } else {
      tasks_.emplace_back(order, node_);
    }
  }
  for (const wire::AttemptId& stop : orders.stops()) {
    if (RunningTask* const task = find(stop)) task->stop();
  }
  for (const wire::CheckpointOrder& order : orders.checkpoints()) {
    if (RunningTask* const task = find(order.attempt()))
      task->stop_for_time_limit(Seconds(order.grace_seconds()));
  }
  start_held();
}

RunningTask* TaskRunner::find(const wire::AttemptId& attempt) {
  const auto found = std::ranges::find_if(tasks_, [&](const RunningTask& task) {
    return task.order().task() == attempt.task() && task.order().attempt() == attempt.attempt();
  });
  return found == tasks_.end() ? nullptr : &*found;
}

void TaskRunner::start_held() {
  for (; !is_stopping_ && !held_.empty() && std::ssize(tasks_) < held_.front().order.lanes();
       held_.pop_front())
    tasks_.emplace_back(std::move(held_.front().order), node_);
}

void TaskRunner::stop_all() {
  is_stopping_ = true;
  for (RunningTask& task : tasks_) task.stop();
}

void TaskRunner::end_grace() {
  for (RunningTask& task : tasks_) task.end_grace();
}

void TaskRunner::pass_on(int signal) {
  for (RunningTask& task : tasks_) task.pass_on(signal);
}

void TaskRunner::abandon_all() {
  os::kill_descendants();
  tasks_.clear();
  held_.clear();
}

void TaskRunner::begin_incarnation(bool has_lapsed, wire::Hello& hello) {
  held_.clear();
  if (has_lapsed) {
    tasks_.remove_if([](const RunningTask& task) { return !task.outlasts_lease(); });
    os::kill_all([&] { return node_.lease->unextended_processes(); });
  }
  for (const RunningTask& task : tasks_) hello.add_attempts(task.name());
}

std::vector<int> TaskRunner::descriptors() const {
  std::vector<int> open;
  for (const RunningTask& task : tasks_) {
    if (task.output_descriptor() >= 0) open.push_back(task.output_descriptor());
  }
  return open;
}

Seconds TaskRunner::time_to_deadline() const {
  constexpr Seconds kLeasePollInterval{0.02};
  if (!node_.lease->is_held() && !idle()) return kLeasePollInterval;
  auto soonest = held_.empty() ? Seconds::max() : kLongestHold - held_.front().age.elapsed();
  for (const RunningTask& task : tasks_) soonest = std::min(soonest, task.time_to_deadline());
  return soonest;
}

void TaskRunner::advance(const std::vector<int>& readable, wire::Reports& reports) {
  for (RunningTask& task : tasks_) {
    if (std::ranges::count(readable, task.output_descriptor()) > 0) task.read_output();
  }
  while (const auto exit = os::reap_child()) {
    const auto task = std::ranges::find(tasks_, exit->pid, &RunningTask::pid);
    if (task != tasks_.end()) task->on_exit(*exit);
  }
  if (!node_.lease->is_held()) return;
  for (auto task = tasks_.begin(); task != tasks_.end();) {
    auto report = task->advance();
    if (report && outcome_of(report->ended()) == Outcome::success) {
      for (const std::string& output : task->order().outputs()) transfer_->offer(output);
    }
    // After a lapse, a report might call a task failed that the watchdog killed.
    if (report && !node_.lease->has_lapsed()) holdings_->on_ended(task->order(), std::move(*report));
    task = report ? tasks_.erase(task) : std::next(task);
  }
  start_held();
  if (held_.empty() || (!is_stopping_ && held_.front().age.elapsed() < kLongestHold)) return;
  for (const Held& held : std::exchange(held_, {})) {
    wire::AttemptId& returned = *reports.add_returned();
    returned.set_task(held.order.task());
    returned.set_attempt(held.order.attempt());
  }
}

}  // namespace weft::agent
