#include "planner/analysis/explanation.hpp"

#include <algorithm>
#include <cmath>

#include "planner/analysis/node_speeds.hpp"

namespace weft {
namespace {

using Cause = Explanation::Cause;

/// Attributes the time along the critical path to causes, and within each cause to a step or a node.
class ErrorAttribution {
 public:
  ErrorAttribution(const RunStatus& status, const Graph& graph)
      : status_(&status), graph_(&graph), speeds_(status), arrivals_(status.nodes.size()) {
    for (const TransferStatus& transfer : status.transfers) arrivals_[transfer.to].push_back(transfer.end);
  }

  void add(std::optional<AttemptRef> before, AttemptRef attempt) {
    add_wait(before, attempt);
    const AttemptStatus& ran = attempt.in(*status_);
    const Seconds took = ran.end.value_or(status_->elapsed) - ran.start;
    if (const auto cause = disruption_of(attempt)) return attribute(*cause, took, attempt);

    const Seconds expected = speeds_.expected(attempt);
    // Time lost to a set-up is already in the plan, so only time lost to transfers counts here.
    const Seconds hindered =
        ran.setup_time.count() > 0 || status_->transfers.empty() ? Seconds{0} : sooner(ran.hindered, took);
    const Seconds at_usual_speed =
        later((took - hindered) / speeds_.slowdown(attempt), sooner(expected, took - hindered));
    attribute(Cause::transfers, hindered, attempt);
    attribute(Cause::node_speed, took - hindered - at_usual_speed, attempt);
    attribute(Cause::estimates, at_usual_speed - expected, attempt);
  }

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
    if (ran.outcome == Outcome::lost_node || (ran.outcome == Outcome::stopped && !is_last))
      return Cause::lost_nodes;
    if ((is_failure(ran.outcome) || ran.outcome == Outcome::crowded_out) && !is_last) return Cause::retries;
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
    constexpr Seconds kLongestLaunch{0.25};
    const AttemptStatus& ran = attempt.in(*status_);
    Seconds since = before ? before->in(*status_).end.value_or(ran.start) : Seconds{0};
    if (before && before->task == attempt.task) {
      if (const auto cause = disruption_of(*before)) return attribute(*cause, ran.start - since, *before);
    }
    if (disruption_of(attempt) == Cause::lost_nodes && attempt.index > 0)
      return attribute(Cause::lost_nodes, ran.start - since, {attempt.task, attempt.index - 1});
    const std::vector<Seconds>& arrivals = arrivals_[ran.node];
    if (const auto next_arrival = std::ranges::upper_bound(arrivals, ran.start);
        next_arrival != arrivals.begin() && next_arrival[-1] > since) {
      const Seconds took = next_arrival[-1] - std::exchange(since, next_arrival[-1]);
      attribute(Cause::transfers, took - (before ? planned_transfer(before->task, attempt.task) : Seconds{0}),
                attempt);
    }
    attribute(ran.start - since <= kLongestLaunch || ran.is_job ? Cause::launch : Cause::order,
              ran.start - since, attempt);
  }

  const RunStatus* status_;
  const Graph* graph_;
  NodeSpeeds speeds_;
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
  for (const AttemptRef attempt : result.path) attribution.add(std::exchange(before, attempt), attempt);
  const AttemptRef last = result.path.back();
  const Seconds end = last.in(status).end.value_or(status.elapsed);
  const Seconds due = sooner(status.tasks[last.task].predicted.end, *status.predicted_makespan);
  result.difference = status.makespan ? *status.makespan - *status.predicted_makespan : end - due;
  if (status.makespan)
    attribution.attribute(status.state == RunState::succeeded ? Cause::launch : Cause::order,
                          *status.makespan - end, last);
  if (status.makespan && status.state != RunState::succeeded)
    attribution.attribute(Cause::not_run, due - *status.predicted_makespan, last);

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
