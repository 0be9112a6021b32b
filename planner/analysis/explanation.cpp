#include "planner/analysis/explanation.hpp"

#include <algorithm>
#include <cmath>

#include "planner/analysis/node_speeds.hpp"
#include "planner/analysis/queue_times.hpp"
#include "planner/status/saved_work.hpp"

namespace weft {
namespace {

using Cause = Explanation::Cause;

/// Attributes the time along the critical path to causes, and within each cause to a step or a node.
class ErrorAttribution {
 public:
  ErrorAttribution(const RunStatus& status, const Graph& graph)
      : status_(&status),
        graph_(&graph),
        speeds_(status),
        queue_(status, graph),
        arrivals_(status.nodes.size()) {
    for (const TransferStatus& transfer : status.transfers) arrivals_[transfer.to].push_back(transfer.end);
  }

  void add(std::optional<AttemptRef> before, AttemptRef attempt) {
    add_wait(before, attempt);
    const AttemptStatus& ran = attempt.in(*status_);
    const Seconds took = time_of(attempt);
    if (const auto cause = disruption_of(attempt)) return attribute(*cause, took, attempt);

    // Time lost to a set-up is already in the plan, so only time lost to transfers counts here.
    const Seconds hindered =
        ran.setup_time.count() > 0 || status_->transfers.empty() ? Seconds{0} : sooner(ran.hindered, took);
    // Work that is unfinished can show that an estimate was too short, but not that it was too long.
    const Seconds expected =
        sooner(speeds_.expected(attempt), speeds_.is_complete(attempt) ? kNever : took - hindered);
    const Seconds at_usual_speed =
        later((took - hindered) / speeds_.slowdown(attempt), sooner(expected, took - hindered));
    attribute(Cause::transfers, hindered, attempt);
    attribute(Cause::node_speed, took - hindered - at_usual_speed, attempt);
    attribute(Cause::estimates, at_usual_speed - expected, attempt);
  }

  /// How much of its planned time the task still needed after this attempt.
  Seconds left_after(AttemptRef attempt) const {
    if (speeds_.is_complete(attempt)) return Seconds{0};
    return later(speeds_.expected(attempt) - (disruption_of(attempt) ? Seconds{0} : time_of(attempt)),
                 Seconds{0});
  }

  /// Adds the wait of a live run that has had nothing to do since `last`, and gives the part of it that is
  /// beyond the plan.
  Seconds add_current_wait(AttemptRef last) {
    const Seconds waited = queue_.current(last.in(*status_).end.value_or(status_->elapsed));
    if (waited.count() <= 0) return waited;
    Seconds next_start = kNever;
    for (const TaskStatus& task : status_->tasks) {
      if (task.state == TaskState::pending) next_start = sooner(next_start, task.predicted.start);
    }
    const Seconds excess = later(waited - later(next_start - planned_until_, Seconds{0}), Seconds{0});
    queued_ += waited;
    attribute(Cause::queue, excess, last);
    return excess;
  }

  Seconds queued() const { return queued_; }

  void attribute(Cause cause, Seconds time, AttemptRef attempt) {
    times_.at(cause)[culprit_for(cause, attempt)] += time;
  }

  /// Events off the critical path can move work onto it or off it. Each of them explains a part of `rest`, up
  /// to its own duration.
  void attribute_off_path_events(Seconds rest) {
    std::array<std::map<std::string_view, Seconds>, Cause::kCount> off_path;
    for (const NodeStatus& node : status_->nodes) {
      if (node.lost) off_path[Cause::lost_nodes][node.name] = status_->elapsed;
    }
    for (const TaskId id : status_->tasks.with_placeholders().ids()) {
      const TaskStatus& task = status_->tasks[id];
      if (task.state == TaskState::skipped)
        off_path[Cause::branches][status_->shape.step_of(id).name] +=
            task.predicted.end - task.predicted.start;
      for (std::size_t index = 0; index < task.attempts.size(); ++index) {
        const AttemptStatus& ran = task.attempts[index];
        const Seconds took = ran.end.value_or(ran.start) - ran.start;
        const Cause cause = disruption_of({id, index}).value_or(Cause::node_speed);
        off_path.at(cause)[culprit_for(cause, {id, index})] +=
            cause == Cause::node_speed ? took * (1 - (1 / speeds_.slowdown({id, index}))) : took;
      }
    }
    Seconds left = std::chrono::abs(rest);
    const double sign = std::copysign(1, rest.count());
    for (const Cause cause : sign < 0 ? std::vector{Cause::branches}
                                      : std::vector{Cause::lost_nodes, Cause::node_speed, Cause::retries}) {
      for (const auto& [name, time] : off_path.at(cause)) {
        const Seconds taken = std::clamp(time - (sign * times_.at(cause)[name]), Seconds{0}, left);
        times_.at(cause)[name] += sign * taken;
        left -= taken;
      }
    }
  }

  Explanation::Part part(Cause cause) const {
    Explanation::Part part;
    for (const auto& [name, time] : times_.at(cause)) part.seconds += time;
    const auto most = std::ranges::max_element(
        times_.at(cause), {}, [&](const auto& entry) { return entry.second * part.seconds.count(); });
    if (most != times_.at(cause).end()) part.culprit = most->first;
    return part;
  }

 private:
  Seconds time_of(AttemptRef attempt) const {
    return attempt.in(*status_).end.value_or(status_->elapsed) - attempt.in(*status_).start;
  }

  std::string_view culprit_for(Cause cause, AttemptRef attempt) const {
    const bool is_node_cause = cause == Cause::node_speed || cause == Cause::lost_nodes;
    return is_node_cause ? status_->nodes[attempt.in(*status_).node].name
                         : status_->shape.step_of(attempt.task).name;
  }

  /// Says why an unplanned attempt was needed or wasted. Empty for an attempt that was in the plan.
  std::optional<Cause> disruption_of(AttemptRef attempt) const {
    const AttemptStatus& ran = attempt.in(*status_);
    const std::vector<AttemptStatus>& all = status_->tasks[attempt.task].attempts;
    const bool is_last = attempt.index + 1 == all.size();
    // It lagged, and its second attempt took its place.
    if (ran.outcome == Outcome::stopped && !is_last && all[attempt.index + 1].start < ran.end &&
        all[attempt.index + 1].node != ran.node && all[attempt.index + 1].epoch == ran.epoch)
      return Cause::node_speed;
    const bool goes_on = !is_last || (ran.end && status_->tasks[attempt.task].state == TaskState::pending);
    const bool is_wasted = goes_on && !ends_in_checkpoint(ran);
    if (ran.outcome == Outcome::lost_node || (ran.outcome == Outcome::stopped && is_wasted))
      return Cause::lost_nodes;
    if ((is_failure(ran.outcome) || ran.outcome == Outcome::crowded_out) && is_wasted) return Cause::retries;
    const bool is_remade =
        ran.outcome != Outcome::again &&
        std::ranges::any_of(std::span(all).first(attempt.index), &AttemptStatus::succeeded);
    return is_remade ? std::optional(Cause::lost_nodes) : std::nullopt;
  }

  /// The time that the plan allowed for the parent's files to reach the child.
  Seconds planned_transfer(TaskId parent, TaskId child) const {
    const Edge* const edge = graph_->find_edge(parent, child);
    const Slot& from = status_->tasks[parent].predicted;
    const Slot& to = status_->tasks[child].predicted;
    if (edge == nullptr || edge->local.files == 0 || from.node == to.node) return Seconds{0};
    Seconds ready = from.end;
    for (const TaskId other : graph_->awaited_by(child))
      ready = later(ready, status_->tasks[other].predicted.end);
    return later(to.start - ready, Seconds{0});
  }

  void add_wait(std::optional<AttemptRef> before, AttemptRef attempt) {
    const Seconds since = before ? before->in(*status_).end.value_or(attempt.in(*status_).start) : Seconds{0};
    const Seconds queued = queue_.actual(attempt, since);
    const Seconds planned = queue_.planned(attempt.task, planned_until_);
    planned_until_ = later(planned_until_, status_->tasks[attempt.task].predicted.end);
    queued_ += queued;
    // The plan does not say how much of its wait was for files, so that part counts as having been right.
    const Seconds for_files = sooner(wait_for_files(attempt, since + queued), planned);
    attribute(Cause::queue, queued - (planned - for_files), attempt);
    add_wait_on_node(before, attempt, since + queued,
                     planned.count() > 0 ? std::optional(for_files) : std::nullopt);
  }

  Seconds wait_for_files(AttemptRef attempt, Seconds since) const {
    const AttemptStatus& ran = attempt.in(*status_);
    const std::vector<Seconds>& arrivals = arrivals_[ran.node];
    const auto next = std::ranges::upper_bound(arrivals, ran.start);
    return next == arrivals.begin() ? Seconds{0} : later(next[-1] - since, Seconds{0});
  }

  void add_wait_on_node(std::optional<AttemptRef> before, AttemptRef attempt, Seconds since,
                        std::optional<Seconds> planned_for_files) {
    constexpr Seconds kLongestLaunch{0.25};
    const AttemptStatus& ran = attempt.in(*status_);
    if (before && before->task == attempt.task) {
      const bool has_failed = is_failure(before->in(*status_).outcome);
      if (const auto cause = has_failed ? std::optional(Cause::retries) : disruption_of(*before))
        return attribute(*cause, ran.start - since, *before);
    }
    if (disruption_of(attempt) == Cause::lost_nodes && attempt.index > 0)
      return attribute(Cause::lost_nodes, ran.start - since, {attempt.task, attempt.index - 1});
    if (const Seconds took = wait_for_files(attempt, since); took.count() > 0) {
      const Seconds usual = before ? planned_transfer(before->task, attempt.task) : Seconds{0};
      attribute(Cause::transfers, took - planned_for_files.value_or(usual), attempt);
      since += took;
    }
    attribute(ran.start - since <= kLongestLaunch || ran.is_job ? Cause::launch : Cause::order,
              ran.start - since, attempt);
  }

  const RunStatus* status_;
  const Graph* graph_;
  NodeSpeeds speeds_;
  QueueTimes queue_;
  Seconds queued_{0};
  /// The latest planned end of the path's tasks so far. Tasks that were to wait side by side count once.
  Seconds planned_until_{0};
  /// The sorted times at which files reached each node.
  PerNode<std::vector<Seconds>> arrivals_;
  std::array<std::map<std::string_view, Seconds>, Cause::kCount> times_;
};

}  // namespace

std::optional<Explanation> explain(const RunStatus& status) {
  if (!status.has_shape() || !status.predicted_makespan) return std::nullopt;
  const Graph graph = status.shape.graph();
  Explanation result{.path = actual_critical_path(status, graph)};
  if (result.path.empty()) return std::nullopt;

  ErrorAttribution attribution(status, graph);
  std::optional<AttemptRef> before;
  for (const AttemptRef attempt : result.path) {
    // A handler has followed a task that failed.
    if (before && before->index + 1 == status.tasks[before->task].attempts.size() &&
        has_ended(status.tasks[before->task].state))
      attribution.attribute(Cause::not_run, -attribution.left_after(*before), *before);
    attribution.add(std::exchange(before, attempt), attempt);
  }
  const AttemptRef last = result.path.back();
  const Seconds end = last.in(status).end.value_or(status.elapsed);
  const Seconds due = sooner(status.tasks[last.task].predicted.end, *status.predicted_makespan);
  const Seconds left = attribution.left_after(last);
  if (status.makespan) {
    const bool is_whole = status.state == RunState::succeeded;
    result.difference = *status.makespan - *status.predicted_makespan;
    attribution.attribute(is_whole ? Cause::launch : Cause::order, *status.makespan - end, last);
    attribution.attribute(Cause::not_run, (is_whole ? Seconds{0} : due - *status.predicted_makespan) - left,
                          last);
  } else {
    result.difference = end + attribution.add_current_wait(last) + left - due;
  }
  result.queued = attribution.queued();

  const auto unexplained = [&] {
    Seconds rest = result.difference;
    for (std::size_t cause = 0; cause < Cause::kCount; ++cause) {
      result.parts.at(cause) = attribution.part(static_cast<Cause>(cause));
      if (cause != Cause::order) rest -= result.parts.at(cause).seconds;
    }
    return rest;
  };
  attribution.attribute_off_path_events(unexplained());
  const Seconds rest = unexplained();
  result.parts[Cause::order] = {rest};
  std::erase_if(result.path, [&](AttemptRef attempt) { return status.tasks.is_placeholder(attempt.task); });
  return result;
}

}  // namespace weft
