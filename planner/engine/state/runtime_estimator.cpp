#include "planner/engine/state/runtime_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace weft::engine {
namespace {

/// The time to start a process varies by this much, so a task this short says little about anything.
constexpr Seconds kJitter{0.005};
constexpr Seconds kShortest{0.0001};
constexpr double kProbeVariance = 0.05 * 0.05;

double squared(double value) { return value * value; }

double graded(double log, double grade) { return std::exp(std::round(log / grade) * grade); }

double normal_below(double value) { return std::erfc(-value / std::numbers::sqrt2) / 2; }

}  // namespace

void RuntimeEstimator::Belief::update(double miss, double weight, double total) {
  const double gain = weight * variance / total;
  log += gain * miss;
  variance *= 1 - (gain * weight);
}

RuntimeEstimator::RuntimeEstimator(const Costs& costs)
    : costs_(&costs),
      nodes_(costs.node_count(), {{.variance = kProbeVariance}}),
      node_slowdowns_(costs.node_count(), 1),
      link_slowdowns_(costs.node_count(), 1) {
  steps_.reserve(costs.workflow().steps.size());
  for (const Step& step : costs.workflow().steps) {
    const Estimate& estimate = step.estimate;
    const double variance = squared(estimate.shared_spread());
    steps_.add({{.variance = variance},
                static_cast<float>(estimate.busy()),
                estimate.learned || estimate.is_by_place()});
    OfBasis& basis = bases_.at(static_cast<std::size_t>(estimate.basis()));
    basis.variance = std::max(basis.variance, variance);
    basis.noise = std::max(basis.noise, squared(estimate.own_spread()));
  }
}

void RuntimeEstimator::grow(const Costs& grown) {
  RuntimeEstimator fresh(grown);
  for (const TaskId task : costs_->tasks()) {
    if (grown.workflow().tasks[task].role == Role::work)
      fresh.steps_[grown.workflow().tasks[task].step] = step_of(task);
  }
  for (std::size_t basis = 0; basis < bases_.size(); ++basis) {
    if (bases_.at(basis).count == 0) bases_.at(basis) = fresh.bases_.at(basis);
  }
  steps_ = std::move(fresh.steps_);
  while (nodes_.size() < grown.node_count()) {
    nodes_.add({{.variance = kProbeVariance}});
    node_slowdowns_.add(1);
    link_slowdowns_.add(1);
  }
  costs_ = &grown;
}

void RuntimeEstimator::forget_node(NodeId node) {
  nodes_[node] = {{.variance = kProbeVariance}};
  node_slowdowns_[node] = link_slowdowns_[node] = 1;
}

Seconds RuntimeEstimator::work_time(TaskId task, NodeId node, double slowdown) const {
  const Estimate& estimate = estimate_of(task);
  const OfStep& step = step_of(task);
  return (costs_->run_time(task, node) - costs_->launch_cost()) *
         std::exp(basis_of(estimate).log + step.log) *
         Corrections::stretch(estimate, step.busy, costs_->platform().nodes[node].speed, slowdown);
}

Seconds RuntimeEstimator::run_time(TaskId task, NodeId node) const {
  return costs_->launch_cost() + work_time(task, node, node_slowdowns_[node]);
}

Seconds RuntimeEstimator::time_left(TaskId task, NodeId node, Seconds age) const {
  const Seconds expected = run_time(task, node);
  if (age < kJitter || expected < kShortest) return later(expected - age, age / 2);
  // The mean of a log-normal time, given that it is over `age`.
  const double spread = std::clamp(std::sqrt(basis_of(estimate_of(task)).noise), 0.02, 0.7);
  const double ahead = (std::log(expected / age) / spread) - (spread / 2);
  const Seconds mean = ahead < -6 ? age : expected * normal_below(ahead + spread) / normal_below(ahead);
  return later(mean - age, (age - expected) / 2);
}

bool RuntimeEstimator::is_unknown(TaskId task) const {
  return estimate_of(task).is_guess() && step_of(task).variance >= squared(estimate_of(task).shared_spread());
}

bool RuntimeEstimator::learn(const AttemptEnd& success, NodeId node) {
  constexpr double kSurprising = 2.5;
  constexpr double kNodeWander = 0.015 * 0.015;
  constexpr double kGrade = 0.1;
  constexpr double kMostNodeLog = 4;
  const TaskId task = success.attempt.task;
  const Seconds took = success.end - success.start - success.result.hindered;
  OfBasis& basis = bases_.at(static_cast<std::size_t>(estimate_of(task).basis()));
  OfStep& step = steps_[costs_->workflow().tasks[task].step];
  OfNode& host = nodes_[node];

  // A node that slows down makes a task look idle, so the busiest member of the step is the best guide.
  if (success.busy && took > 10 * kJitter && !estimate_of(task).is_by_place() && !estimate_of(task).learned) {
    const auto busy = static_cast<float>(*success.busy);
    step.busy = std::exchange(step.is_busy_known, true) ? std::max(step.busy, busy) : busy;
  }

  const Seconds expected = later(work_time(task, node, std::exp(host.log)), kShortest);
  const double miss = std::log(later(took - costs_->launch_cost(), kShortest) / expected);
  const double felt = took > 10 * kJitter ? step.busy : 0;
  // What it lost to transfers is only roughly known.
  const double noise =
      basis.noise + squared((kJitter + (2 * success.result.hindered)) / later(took, expected));
  const auto miss_variance = [&] {
    return noise + basis.variance + step.variance + (squared(felt) * host.variance);
  };
  if (felt > 0) {
    // One surprise is put down to the task. A second in the same direction means that the node has changed.
    const int surprise =
        squared(miss / kSurprising) > miss_variance() ? static_cast<int>(std::copysign(1, miss)) : 0;
    const bool is_repeated = surprise != 0 && std::exchange(host.surprise, surprise) == surprise;
    if (surprise == 0) host.surprise = 0;
    // The probe saw the node at its best, so a task that is faster than that says something about its step.
    const bool is_of_node = surprise > 0 || host.log > kGrade;
    host.variance += is_repeated && is_of_node ? squared(miss) : kNodeWander;
    step.variance += is_repeated && !is_of_node ? squared(miss) : 0;
    if (surprise != 0 && !is_repeated) return false;
  }
  const double total = miss_variance();
  basis.update(miss, 1, total);
  step.update(miss, 1, total);
  host.update(miss, felt, total);
  // Wild misses, as on a machine that is shared, could else drive a node and its steps apart without end.
  host.log = std::clamp(host.log, -kMostNodeLog, kMostNodeLog);
  host.variance = std::min(host.variance, squared(kMostNodeLog));
  const double own_error = squared(miss) * basis.noise / total;
  basis.noise += (own_error - basis.noise) / std::min(++basis.count + 4, 50);
  basis.noise = std::max(basis.noise, kProbeVariance);

  const bool is_clear = std::abs(host.log) > std::max(1.5 * kGrade, 2.5 * std::sqrt(host.variance));
  const double slowdown = is_clear ? graded(host.log, kGrade) : 1;
  if (std::abs(host.log - std::log(node_slowdowns_[node])) < kGrade) return false;
  return std::exchange(node_slowdowns_[node], slowdown) != slowdown;
}

/// A transfer is as slow as its slower end. So a quick one shows that both ends are fast, and a slow one is
/// put down to the end that is already slow, or else to both.
bool RuntimeEstimator::learn(const Delivery& delivery, NodeId to) {
  constexpr Seconds kTelling{0.2};
  constexpr double kSlow = 1.8;
  constexpr double kGrade = 0.4;
  if (delivery.took < kTelling) return false;
  const auto slowdown_against = [&](Seconds expected) {
    const double ratio = delivery.took / later(expected, kTelling / 2);
    return ratio < kSlow ? 1 : graded(std::log(ratio), kGrade);
  };
  const double least = slowdown_against(delivery.crowded);
  const double most = slowdown_against(delivery.alone);
  const double suspected = std::max(link_slowdowns_[delivery.from], link_slowdowns_[to]);
  bool changed = false;
  for (const NodeId end : {delivery.from, to}) {
    double& slowdown = link_slowdowns_[end];
    const double seen = std::clamp(slowdown, slowdown == suspected ? least : 1, most);
    changed |= std::exchange(slowdown, seen) != seen;
  }
  return changed;
}

double RuntimeEstimator::caution() const {
  constexpr double kDeviations = 2;
  return std::clamp(kDeviations * std::sqrt(std::ranges::max(bases_, {}, &OfBasis::count).noise), 0.01, 1.5);
}

Corrections RuntimeEstimator::corrections() const {
  Corrections corrections{.node_slowdowns = node_slowdowns_, .link_slowdowns = link_slowdowns_};
  corrections.steps.reserve(steps_.size());
  for (const StepId step : steps_.ids()) {
    const OfBasis& basis = basis_of(costs_->workflow().steps[step].estimate);
    corrections.steps.add({std::exp(basis.log + steps_[step].log), steps_[step].busy});
  }
  return corrections;
}

}  // namespace weft::engine
