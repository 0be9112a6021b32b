#include "weft/model/costs.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "weft/model/needs.hpp"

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

}  // namespace

Costs::Costs(const Workflow& workflow, const Platform& platform, CostModel model)
    : workflow_(&workflow),
      platform_(&platform),
      moved_(model == CostModel::classic ? &Edge::all : &Edge::local),
      kinds_(workflow, platform),
      network_(platform) {
  const TaskCost join{.row = add_row(std::vector(kinds_.size(), Seconds{0}), false),
                      .need = needs_.add({.cores = 0})};
  tasks_ = PerTask<TaskCost>(graph().vertex_count(), join);
  const auto steps = cost_steps(model == CostModel::real ? kLaunchCost : Seconds{0});
  std::size_t guessed = 0;
  for (const TaskId task : tasks()) {
    tasks_[task] = steps[workflow.tasks[task].step];
    if (workflow.step_of(task).estimate.is_guess()) ++guessed;
  }
  if (guessed > 0) {
    caveats_.push_back(fmt::format("the prediction is a guess: with no estimate, {} of {} count as {} each",
                                   guessed, counted(task_count(), "task"), to_text(kGuessedEstimate)));
  }
}

IdVector<StepId, Costs::TaskCost> Costs::cost_steps(Seconds launch) {
  IdVector<StepId, TaskCost> costs(workflow_->steps.size());
  std::map<Resources, NeedId> need_ids;
  std::map<std::vector<Seconds>, std::uint32_t> shared_rows;
  const auto cost_of = [&](const Step& step, bool has_work) {
    std::vector<Seconds> fixed = has_work ? std::vector(kinds_.size(), Seconds{0}) : stated_times(step);
    for (std::size_t kind = 0; kind < fixed.size(); ++kind) {
      fixed[kind] += can_hold(platform_->nodes[kinds_.examples()[kind]], step) ? launch : kNever;
    }
    if (std::ranges::min(fixed) == kNever) require_needs_met(*workflow_, *platform_);
    if (!need_ids.contains(step.needs)) need_ids.emplace(step.needs, needs_.add(step.needs));
    if (has_work && !shared_rows.contains(fixed)) shared_rows.emplace(fixed, add_row(fixed, true));
    return TaskCost{.row = has_work ? shared_rows[fixed] : add_row(fixed, false),
                    .need = need_ids[step.needs]};
  };

  const Step* previous = nullptr;
  TaskCost cost;
  for (const StepId id : costs.ids()) {
    const Step& step = workflow_->steps[id];
    const bool has_work = step.estimate.by_place.empty();
    const bool is_like_previous = previous != nullptr && has_work && previous->needs == step.needs &&
                                  previous->constraint == step.constraint;
    if (!is_like_previous) cost = cost_of(step, has_work);
    if (has_work) cost.work = step.estimate.at_unit_speed.value_or(kGuessedEstimate);
    costs[id] = cost;
    previous = has_work ? &step : nullptr;
  }
  return costs;
}

/// By kind. For the nodes that the estimate does not name, what it says of the others stands in.
std::vector<Seconds> Costs::stated_times(const Step& step) {
  std::vector<Seconds> times(kinds_.size(), kNever);
  Seconds total_work{0};
  double count = 0;
  for (std::size_t kind = 0; kind < times.size(); ++kind) {
    if (const auto time = time_stated_for(platform_->nodes[kinds_.examples()[kind]], step.estimate)) {
      times[kind] = *time;
      total_work += *time * kinds_.speeds()[kind] * kinds_.node_counts()[kind];
      count += kinds_.node_counts()[kind];
    }
  }
  if (count == 0) {
    for (const auto& [place, time] : step.estimate.by_place) total_work += time;
    count = static_cast<double>(step.estimate.by_place.size());
    if (caveats_.empty()) {
      caveats_.push_back(fmt::format(
          "the estimate of '{}' names none of these nodes or their features; its mean stands in", step.name));
    }
  }
  for (std::size_t kind = 0; kind < times.size(); ++kind) {
    if (times[kind] == kNever) times[kind] = total_work / count / kinds_.speeds()[kind];
  }
  return times;
}

std::uint32_t Costs::add_row(const std::vector<Seconds>& fixed, bool has_work) {
  fixed_times_.insert(fixed_times_.end(), fixed.begin(), fixed.end());
  const RunTimes times{fixed.data(), Seconds(has_work ? 1 : 0), kinds_.speeds().data()};
  RowSummary row;
  double able = 0;
  for (std::uint32_t kind = 0; kind < fixed.size(); ++kind) {
    if (fixed[kind] == kNever) continue;
    const double count = kinds_.node_counts()[kind];
    able += count;
    row.mean_fixed += fixed[kind] * count;
    row.mean_slowness += count / kinds_.speeds()[kind];
    row.least_fixed_work = std::min(row.least_fixed_work, fixed[kind] * kinds_.speeds()[kind]);
    if (times[kind] < times[row.fastest_kind]) row.fastest_kind = kind;
  }
  row.mean_fixed /= able;
  row.mean_slowness /= able;
  rows_.push_back(row);
  return static_cast<std::uint32_t>(rows_.size() - 1);
}

}  // namespace weft
