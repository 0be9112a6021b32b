#include "planner/analysis/node_speeds.hpp"

#include <algorithm>
#include <cmath>

#include "planner/status/saved_work.hpp"
#include "weft/model/costs.hpp"

namespace weft {
namespace {

/// Takes the lower median, so that one very slow task does not make its node look slow.
double median_of(std::vector<double> values) {
  const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

bool has_succeeded(const TaskStatus& task) { return task.has_result || task.state == TaskState::succeeded; }

}  // namespace

NodeSpeeds::NodeSpeeds(const RunStatus& status) : status_(&status), overruns_(status.nodes.size()) {
  // A shorter time shows little more than the start of a process.
  constexpr Seconds kShortestMeaningful{0.02};
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    const TaskStatus& task = status.tasks[id];
    iterations_.add(task.attempts.empty() || !has_succeeded(task) ? 1 : task.attempts.back().iteration);
    add_earlier_work(id);
  }
  std::map<std::pair<StepId, NodeId>, std::vector<double>> logs;
  std::map<NodeId, std::vector<double>> all_logs;
  for (const TaskId task : status.tasks.with_placeholders().ids()) {
    const std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
    if (attempts.empty() || !attempts.back().succeeded()) continue;
    const AttemptStatus& last = attempts.back();
    const Seconds took =
        last.end.value_or(last.start) - last.start + earlier_work({task, attempts.size() - 1});
    const Seconds due = planned_on_node({task, attempts.size() - 1});
    if (took < kShortestMeaningful || due < kShortestMeaningful) continue;
    const Overrun& overrun = overruns_[last.node].emplace_back(
        Overrun{last.start, status.shape.tasks[task], std::log(took / due)});
    logs[{overrun.step, last.node}].push_back(overrun.log);
    all_logs[last.node].push_back(overrun.log);
  }
  for (std::vector<Overrun>& overruns : overruns_) std::ranges::sort(overruns, {}, &Overrun::time);
  for (auto& [where, values] : logs) by_step_[where.first][where.second] = median_of(std::move(values));
  for (auto& [node, values] : all_logs) all_steps_[node] = median_of(std::move(values));
}

void NodeSpeeds::add_earlier_work(TaskId task) {
  const std::vector<AttemptStatus>& attempts = status_->tasks[task].attempts;
  Seconds done{0};
  for (std::size_t index = 0; index + 1 < attempts.size(); ++index) {
    const AttemptStatus& ran = attempts[index];
    if (is_complete({task, index}) || attempts[index + 1].iteration < ran.iteration) {
      done = Seconds{0};
    } else if (ends_in_checkpoint(ran) || ran.outcome == Outcome::again) {
      done += ran.end.value_or(ran.start) - ran.start;
    }
    if (done.count() > 0) earlier_work_[{task, index + 1}] = done;
  }
}

Seconds NodeSpeeds::earlier_work(AttemptRef attempt) const {
  const auto found = earlier_work_.find({attempt.task, attempt.index});
  return found == earlier_work_.end() ? Seconds{0} : found->second;
}

bool NodeSpeeds::is_complete(AttemptRef attempt) const {
  const AttemptStatus& ran = attempt.in(*status_);
  // Until a loop has ended, nothing says which share of it an iteration is.
  return ran.end && is_normal_end(ran.outcome) &&
         (ran.outcome != Outcome::again || has_succeeded(status_->tasks[attempt.task]));
}

Seconds NodeSpeeds::planned(TaskId task) const {
  // A placeholder's predicted time covered the tasks that have since replaced it.
  if (status_->tasks.is_placeholder(task)) return kLaunchCost;

  return (status_->tasks[task].predicted.end - status_->tasks[task].predicted.start) / iterations_[task];
}

Seconds NodeSpeeds::expected(AttemptRef attempt) const {
  return later(planned_on_node(attempt) - earlier_work(attempt), Seconds{0});
}

Seconds NodeSpeeds::planned_on_node(AttemptRef attempt) const {
  const AttemptStatus& ran = attempt.in(*status_);
  const double planned_speed = status_->nodes[status_->tasks[attempt.task].predicted.node].speed;
  const double speed = status_->nodes[ran.node].speed;
  if (planned_speed <= 0 || speed <= 0) return planned(attempt.task);
  // Only computing gains from a faster node. Under a CPU quota, a busy task may get as little as this share
  // of the time.
  constexpr double kBusy = 0.05;
  const bool computes = ran.cpu_time > (ran.end.value_or(ran.start) - ran.start) * kBusy;
  return planned(attempt.task) * (computes ? planned_speed / speed : 1);
}

std::optional<double> NodeSpeeds::usual_overrun(StepId step, NodeId besides) const {
  constexpr std::size_t kEnough = 32;
  for (const Medians* medians : {&by_step_.at(step), &all_steps_}) {
    std::vector<double> others;
    for (auto entry = medians->begin(); entry != medians->end() && others.size() < kEnough; ++entry) {
      if (entry->first != besides) others.push_back(entry->second);
    }
    if (!others.empty()) return median_of(std::move(others));
  }
  return std::nullopt;
}

double NodeSpeeds::slowdown(AttemptRef attempt) const {
  constexpr std::ptrdiff_t kEachSide = 2;
  constexpr double kLeastSignificant = 0.1;
  const AttemptStatus& ran = attempt.in(*status_);
  const std::vector<Overrun>& overruns = overruns_[ran.node];
  const std::ptrdiff_t place =
      std::ranges::lower_bound(overruns, ran.start, {}, &Overrun::time) - overruns.begin();
  std::vector<double> logs;
  for (std::ptrdiff_t near = std::max<std::ptrdiff_t>(place - kEachSide, 0);
       near <= place + kEachSide && near < std::ssize(overruns); ++near) {
    // A node is to blame only as far as its tasks were both slower than planned and slower than elsewhere.
    if (const auto usual = usual_overrun(overruns[near].step, ran.node))
      logs.push_back(std::min(overruns[near].log - *usual, overruns[near].log));
  }
  const double log = logs.size() < 2 ? 0 : median_of(std::move(logs));
  return log < kLeastSignificant ? 1 : std::exp(log);
}

}  // namespace weft
