#include "weft/model/costs.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "planner/model/needs.hpp"

namespace weft {
namespace {

/// A time stated for the node's name wins over one for its features.
std::optional<Seconds> time_stated_for(const Node& node, const Estimate& estimate) {
  std::optional<Seconds> by_feature;
  for (const auto& [place, time] : estimate.by_place) {
    if (place == node.name) return time;
    if (!by_feature && std::ranges::count(node.features, place) > 0) by_feature = time;
  }
  return by_feature;
}

}  // namespace

Costs::Costs(const Workflow& workflow, const Platform& platform, CostModel model,
             const Corrections& corrections)
    : workflow_(&workflow),
      platform_(&platform),
      model_(model),
      moved_(model == CostModel::classic ? &Edge::all : &Edge::local),
      kinds_(workflow, platform, corrections.node_slowdowns),
      network_(platform, corrections.link_slowdowns) {
  const TaskCost join{.row = add_row({std::vector(kinds_.size(), Seconds{0}), kinds_.speeds()}, false),
                      .need = needs_.add({.cores = 0})};
  tasks_ = PerTask<TaskCost>(graph().vertex_count(), join);
  has_gangs_ = std::ranges::any_of(workflow.steps, [](const Step& step) { return step.nodes > 1; });
  if (has_gangs_) require_needs_met(workflow, platform);
  const auto steps = cost_steps(corrections);
  std::size_t guessed = 0;
  for (const TaskId task : tasks()) {
    const Estimate& estimate = workflow.step_of(task).estimate;
    tasks_[task] = steps[workflow.tasks[task].step];
    if (estimate.learned) tasks_[task].work *= workflow.tasks[task].learned_work.count();
    if (estimate.is_guess()) ++guessed;
  }
  if (guessed > 0) {
    caveats_.push_back(
        fmt::format("the prediction is a guess: with no estimate or earlier run, {} of {} count as {} each",
                    guessed, counted(task_count(), "task"), to_text(kGuessedEstimate)));
  }
  if (std::ranges::any_of(workflow.steps,
                          [](const Step& step) { return step.estimate.are_scenarios_guessed; }))
    caveats_.emplace_back(
        "until a run has shown their ways, branches count as taken, and loops as turning the square root of "
        "their max");
  if (!workflow.expansions.empty()) {
    caveats_.push_back(fmt::format("what '{}' will read cannot be told yet, so it counts as one task",
                                   workflow.tasks[workflow.expansions.begin()->first].name));
  }
}

/// For a learned step, `work` is a factor that is multiplied by each task's `learned_work`.
IdVector<StepId, Costs::TaskCost> Costs::cost_steps(const Corrections& corrections) {
  IdVector<StepId, TaskCost> costs(workflow_->steps.size());
  std::map<Resources, NeedId> need_ids;
  std::map<Row, std::uint32_t> shared_rows;
  const auto cost_of = [&](const Step& step, Corrections::OfStep correction) {
    const Resources needs = needs_of(step);
    const Row row = row_for(step, needs, correction, corrections.node_slowdowns);
    if (!need_ids.contains(needs)) need_ids.emplace(needs, needs_.add(needs));
    if (step.estimate.is_by_place()) return TaskCost{.row = add_row(row, false), .need = need_ids[needs]};
    if (!shared_rows.contains(row)) shared_rows.emplace(row, add_row(row, true));
    return TaskCost{.row = shared_rows[row], .need = need_ids[needs]};
  };

  const Step* previous = nullptr;
  TaskCost cost;
  for (const StepId id : costs.ids()) {
    const Step& step = workflow_->steps[id];
    const Estimate& estimate = step.estimate;
    Corrections::OfStep correction =
        corrections.steps.empty() ? Corrections::OfStep{.busy = estimate.busy()} : corrections.steps[id];
    correction.factor *= estimate.scenario().iterations * estimate.scenario().stretch;
    const bool is_plain =
        estimate.by_place.empty() && !estimate.learned && correction.busy == 1 && step.nodes == 1;
    const bool is_like_previous = previous != nullptr && is_plain && previous->needs == step.needs &&
                                  previous->constraint == step.constraint &&
                                  previous->rules().resources == step.rules().resources;
    if (!is_like_previous) cost = cost_of(step, correction);
    if (!estimate.is_by_place())
      cost.work = correction.factor *
                  (estimate.learned ? Seconds{1} : estimate.at_unit_speed.value_or(kGuessedEstimate));
    costs[id] = cost;
    previous = is_plain ? &step : nullptr;
  }
  return costs;
}

/// A step that states no memory needs what it was seen to use, but never more than the largest suitable node
/// has.
Resources Costs::needs_of(const Step& step) const {
  // A process's peak includes that of the agent that started it.
  constexpr Bytes kNotable = Bytes::mebibytes(100);
  Resources needs = step.needs;
  const Bytes peak = step.estimate.learned ? step.estimate.learned->peak_memory : Bytes{};
  if (needs.memory.count > 0 || peak < kNotable || step.nodes > 1) return needs;
  for (const NodeId example : kinds_.examples()) {
    const Node& node = platform_->nodes[example];
    if (can_hold(node, step)) needs.memory = std::max(needs.memory, std::min(peak, node.capacity.memory));
  }
  return needs;
}

Costs::Row Costs::row_for(const Step& step, const Resources& needs, Corrections::OfStep correction,
                          const PerNode<double>& slowdowns) {
  const Estimate& estimate = step.estimate;
  Row row{estimate.is_by_place() ? stated_times(step) : std::vector(kinds_.size(), Seconds{0}),
          kinds_.speeds()};
  const auto holds = [&](NodeId id) {
    return can_hold(platform_->nodes[id], step) && platform_->nodes[id].capacity.covers(needs);
  };
  const auto is_in_use = [&](NodeId id) {
    return slowdowns.empty() || slowdowns[id] != Corrections::kOutOfUse;
  };
  double choices = 0;
  for (const NodeId id : kinds_.examples())
    choices += is_in_use(id) && holds(id) ? kinds_.node_counts()[kinds_.of(id)] : 0;
  const double usual_speed = estimate.learned ? platform_->mean_speed() : 1;
  const bool has_choice = choices >= step.nodes;
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    const NodeId example = kinds_.examples()[kind];
    const Node& node = platform_->nodes[example];
    const double slowdown = slowdowns.empty() || !is_in_use(example) ? 1 : slowdowns[example];
    const double stretch = Corrections::stretch(estimate, correction.busy, node.speed, slowdown);
    const bool fits = holds(example) && (is_in_use(example) || !has_choice);
    row.fixed[kind] = (row.fixed[kind] * correction.factor * stretch) + (fits ? launch_cost() : kNever);
    row.speeds[kind] =
        (estimate.learned ? 1 / estimate.learned->slowness_on(node, usual_speed) : node.speed) / stretch;
  }
  if (std::ranges::min(row.fixed) == kNever) require_needs_met(*workflow_, *platform_);
  return row;
}

/// Gives the time on each kind of node. A kind that the estimate does not name gets the others' mean, scaled
/// by speed.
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

std::uint32_t Costs::add_row(const Row& row, bool has_work) {
  fixed_times_.insert(fixed_times_.end(), row.fixed.begin(), row.fixed.end());
  speeds_.insert(speeds_.end(), row.speeds.begin(), row.speeds.end());
  const RunTimes times{row.fixed.data(), Seconds(has_work ? 1 : 0), row.speeds.data()};
  RowSummary summary;
  double able = 0;
  for (std::uint32_t kind = 0; kind < kinds_.size(); ++kind) {
    if (row.fixed[kind] == kNever) continue;
    const double count = kinds_.node_counts()[kind];
    able += count;
    summary.mean_fixed += row.fixed[kind] * count;
    summary.mean_slowness += count / row.speeds[kind];
    summary.least_fixed_work = std::min(summary.least_fixed_work, row.fixed[kind] * kinds_.speeds()[kind]);
    summary.least_work_factor = std::min(summary.least_work_factor, kinds_.speeds()[kind] / row.speeds[kind]);
    if (times[kind] < times[summary.fastest_kind]) summary.fastest_kind = kind;
  }
  summary.mean_fixed /= able;
  summary.mean_slowness /= able;
  rows_.push_back(summary);
  return static_cast<std::uint32_t>(rows_.size() - 1);
}

}  // namespace weft
