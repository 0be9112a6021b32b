#include "app/jobs/task_pins.hpp"

#include <fmt/format.h>

#include "app/jobs/further_jobs.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/commands/task_job.hpp"

namespace weft::app {
namespace {

/// It gives nothing for a site that hides its nodes.
std::map<std::string, Resources> free_resources() try {
  std::map<std::string, Resources> free;
  for (const slurm::NodeRecord& record : slurm::read_node_records()) {
    if (record.is_idle() || record.state == "mix") free[record.node.name] = record.free;
  }
  return free;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

TaskPins::Pin TaskPins::pin_for(std::string job_id, TaskId task, NodeId planned, Seconds now) const {
  Pin pin{std::move(job_id), task, planned, planned, now};
  pin.ends = now + FurtherJobs::kSchedulingDelay + gain_of(pin);
  return pin;
}

Seconds TaskPins::gain_of(const Pin& pin) const {
  Seconds total{0};
  double others = 0;
  for (const NodeId node : costs_->nodes()) {
    if (node == pin.planned || !costs_->can_run(pin.task, node)) continue;
    total += costs_->run_time(pin.task, node);
    ++others;
  }
  return others == 0 ? kNever : later((total / others) - costs_->run_time(pin.task, pin.planned), Seconds{0});
}

bool TaskPins::has_room(NodeId node, TaskId task, Seconds now) {
  // One reading serves all the jobs of one look at the queue.
  if (now > room_read_ + (FurtherJobs::kSchedulingDelay / 2)) {
    room_ = free_resources();
    room_read_ = now;
  }
  const auto free = room_.find(costs_->platform().nodes[node].name);
  return free != room_.end() && free->second.covers(costs_->needs(task));
}

void TaskPins::move_to_equal_node(Pin& pin, Seconds now) {
  // Equal nodes never measure quite the same.
  constexpr double kAsFast = 0.85;
  const TaskId task = pin.task;
  if (costs_->partner_count(task) > 0) return;
  for (const NodeId node : costs_->nodes()) {
    const bool is_equal = node != pin.node && costs_->can_run(task, node) &&
                          costs_->run_time(task, node) * kAsFast <= costs_->run_time(task, pin.planned);
    if (!is_equal || !has_room(node, task, now)) continue;
    const std::string& name = costs_->platform().nodes[node].name;
    if (has_room(pin.node, task, now) || !slurm::change_pin(pin.job_id, {name})) return;
    room_.at(name) -= costs_->needs(task);
    pin.node = node;
    pin.was_wait_asked = false;
    pin.ends = later(pin.ends, now + FurtherJobs::kSchedulingDelay);
    return;
  }
}

/// Slurm is asked once how long the wait may be. If that answer is wrong, the pin goes when the wait has used
/// up the gain.
std::string TaskPins::review(std::optional<Pin>& pin, Seconds now) {
  if (!pin || now < pin->submitted + FurtherJobs::kSchedulingDelay) return {};
  Pin& held = *pin;
  move_to_equal_node(held, now);
  if (held.ends == kNever) return {};
  const std::string& node = costs_->platform().nodes[held.node].name;
  Seconds wait{0};
  if (now < held.ends && !std::exchange(held.was_wait_asked, true)) wait = slurm::time_until_room_on(node);
  if (now + wait < held.ends) return {};
  const Pin dropped = std::move(held);
  pin.reset();
  if (!slurm::change_pin(dropped.job_id, {})) return {};
  return fmt::format("{} may start on any node: waiting for {} would cost more than the {} that it gains",
                     costs_->workflow().tasks[dropped.task].name, node, to_text(gain_of(dropped)));
}

}  // namespace weft::app
