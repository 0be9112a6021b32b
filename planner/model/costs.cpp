#include "weft/model/costs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/model/input_error.hpp"

namespace weft {
namespace {

/// A node's name comes before its features.
std::optional<Seconds> time_stated_for(const Node& node, const Estimate& estimate) {
  std::optional<Seconds> by_feature;
  for (const auto& [place, time] : estimate.by_place) {
    if (place == node.name) return time;
    if (!by_feature && std::ranges::count(node.features, place) > 0) by_feature = time;
  }
  return by_feature;
}

/// For the nodes that an estimate does not name, what it says of the others stands in.
Seconds unit_speed_time(const Estimate& estimate, const Platform& platform) {
  if (estimate.by_place.empty()) return estimate.at_unit_speed.value_or(kGuessedEstimate);
  Seconds total{0};
  int count = 0;
  for (const Node& node : platform.nodes) {
    if (const auto time = time_stated_for(node, estimate)) {
      total += *time * node.speed;
      ++count;
    }
  }
  if (count > 0) return total / count;
  for (const auto& [place, time] : estimate.by_place) total += time;
  return total / estimate.by_place.size();
}

}  // namespace

void require_needs_met(const Workflow& workflow, const Platform& platform) {
  Mistakes mistakes;
  for (const Step& step : workflow.steps) {
    const auto holds_it = [&](const Node& node) { return node.capacity.covers(step.needs); };
    if (std::ranges::any_of(platform.nodes, holds_it)) continue;
    const Node& nearest = *std::ranges::max_element(platform.nodes, {}, [&](const Node& node) {
      return std::pair(std::min(node.capacity.cores, step.needs.cores), node.capacity.memory);
    });
    mistakes.add({workflow.source, step.line,
                  fmt::format("task '{}' needs {}, which no node has; the nearest is {}, with {}", step.name,
                              to_text(step.needs), nearest.name, to_text(nearest.capacity))});
  }
  mistakes.throw_if_any();
}

Costs::Costs(const Workflow& workflow, const Platform& platform, CostModel model)
    : workflow_(&workflow), platform_(&platform), model_(model) {
  require_needs_met(workflow, platform);
  time_steps();
  time_wires();
  note_guesses();
}

void Costs::time_steps() {
  const Seconds launch = model_ == CostModel::real ? kLaunchCost : Seconds{0};
  run_times_.reserve(workflow_->steps.size() * node_count());
  for (const Step& step : workflow_->steps) {
    const Seconds at_unit_speed = unit_speed_time(step.estimate, *platform_);
    Seconds total{0};
    int able = 0;
    for (const Node& node : platform_->nodes) {
      if (!node.capacity.covers(step.needs)) {
        run_times_.push_back(kNever);
        continue;
      }
      run_times_.push_back(launch +
                           time_stated_for(node, step.estimate).value_or(at_unit_speed / node.speed));
      total += run_times_.back();
      ++able;
    }
    mean_run_times_.add(total / able);
  }
}

void Costs::time_wires() {
  const auto wire_of = [](const Connection& connection) {
    return Wire{connection.latency.count(), 1 / connection.bandwidth.bytes_per_second};
  };
  const std::size_t count = node_count();
  if (count == 1) return;
  if (platform_->links.empty()) {
    mean_wire_ = wire_of(platform_->network);
    return;
  }
  wires_.assign(count * count, wire_of(platform_->network));
  for (const Link& link : platform_->links) {
    const Wire wire = wire_of(link.connection);
    for (const NodeId a : link.from) {
      for (const NodeId b : link.to) {
        wires_[(index_of(a) * count) + index_of(b)] = wires_[(index_of(b) * count) + index_of(a)] = wire;
      }
    }
  }
  for (std::size_t node = 0; node < count; ++node) wires_[(node * count) + node] = {};
  const auto pairs = static_cast<double>(count * (count - 1));
  for (const Wire& wire : wires_) {
    mean_wire_.seconds_per_file += wire.seconds_per_file / pairs;
    mean_wire_.seconds_per_byte += wire.seconds_per_byte / pairs;
  }
}

void Costs::note_guesses() {
  const auto guessed = std::ranges::count_if(
      workflow_->tasks, [&](const Task& task) { return workflow_->steps[task.step].estimate.is_guess(); });
  if (guessed > 0) {
    caveats_.push_back(fmt::format("the prediction is a guess: with no estimate, {} of {} count as {} each",
                                   guessed, counted(task_count(), "task"), to_text(kGuessedEstimate)));
  }
  const auto misplaced = std::ranges::find_if(workflow_->steps, [&](const Step& step) {
    const auto is_named = [&](const Node& node) { return time_stated_for(node, step.estimate).has_value(); };
    return !step.estimate.by_place.empty() && std::ranges::none_of(platform_->nodes, is_named);
  });
  if (misplaced != workflow_->steps.end()) {
    caveats_.push_back(
        fmt::format("the estimate of '{}' names none of these nodes or their features; its mean stands in",
                    misplaced->name));
  }
}

}  // namespace weft
