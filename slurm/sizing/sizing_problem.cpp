#include "slurm/sizing/sizing_problem.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "planner/model/needs.hpp"
#include "planner/tradeoff/early_release.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {
namespace {

bool is_mostly_guessed(const Workflow& workflow) {
  if (!workflow.rests_on_guess()) return false;
  Seconds balance{0};
  for (const TaskId task : workflow.tasks.ids()) {
    const Estimate& estimate = workflow.step_of(task).estimate;
    if (estimate.is_guess() || workflow.expansions.contains(task)) {
      balance += kGuessedEstimate;
    } else if (estimate.learned) {
      balance -= workflow.tasks[task].learned_work;
    } else {
      balance -= estimate.at_unit_speed ? *estimate.at_unit_speed : estimate.by_place.front().second;
    }
  }
  return balance > Seconds{0};
}

/// The tasks of a sub-workflow that has not been written yet may need all of a node.
bool has_unknown_needs(const Workflow& workflow) {
  return std::ranges::any_of(std::views::values(workflow.expansions), [](const DeferredExpansion& expansion) {
    return std::ranges::count(expansion.sources, Source::Kind::workflow, &Source::kind) > 0;
  });
}

int modest_cores(const Workflow& workflow) {
  constexpr std::size_t kFewest = 4;
  constexpr std::size_t kTasksPerCore = 10;
  return static_cast<int>(std::max(kFewest, workflow.tasks.size() / kTasksPerCore));
}

}  // namespace

SizingProblem::SizingProblem(const Workflow& workflow, const Candidates& candidates, const Request& request,
                             const std::string& algorithm)
    : workflow_(&workflow),
      candidates_(&candidates),
      request_(&request),
      quickly_{.algorithm = algorithm == kAutoAlgorithm ? "heft" : algorithm},
      fewest_nodes_(std::max({request.min_nodes.value_or(candidates.limits.least(Tres::node)),
                              request.planned_nodes.size(), std::size_t{1}})),
      is_modest_(!request.min_nodes && request.required_nodes.empty() && request.planned_nodes.empty() &&
                 !request.total_cores && !request.objectives.any() && is_mostly_guessed(workflow)),
      most_cores_(request.leeway.most_cores.value_or(
          is_modest_ && !has_unknown_needs(workflow) ? modest_cores(workflow) : limits::kCores)) {
  std::map<std::tuple<int, Bytes, int, int, std::string, std::vector<ResourceNeed>>, const Step*,
           std::greater<>>
      distinct;
  for (const Step& step : workflow.steps)
    distinct.try_emplace({step.needs.gpus, step.needs.memory, step.needs.cores, step.nodes,
                          to_text(step.constraint), step.rules().resources},
                         &step);
  std::ranges::copy(std::views::values(distinct), std::back_inserter(demands_));
  for (const Step* step : demands_) largest_need_ = most_of(largest_need_, step->needs);
  most_cores_ = std::max(most_cores_, largest_need_.cores);
}

void SizingProblem::require_limits_allow_tasks() const {
  const JobLimits& limits = candidates_->limits;
  if (const Limit* const limit = limits.exceeded_by(JobSize::of(1, {})))
    throw InputError("no job of yours can start under " + limit->name);
  if (const Limit* const limit = limits.exceeded_by(JobSize::of(1, {}), request_->required_time))
    throw InputError(fmt::format(
        "the job could never start: its --time is over {}; without --time, weft asks for what is allowed",
        limit->name));
  Mistakes mistakes;
  for (const Step* step : demands_) {
    const Limit* const limit = limits.exceeded_by(JobSize::of(step->nodes, step->needs));
    if (limit == nullptr) continue;
    mistakes.add({workflow_->source, step->line,
                  fmt::format("task '{}' needs {}{}, which is over {}", step->name,
                              step->nodes > 1 ? fmt::format("{} nodes with ", step->nodes) : "",
                              to_text(step->needs), limit->name)});
  }
  mistakes.throw_if_any();
}

bool SizingProblem::can_run_every_task(const Node& node) const {
  return std::ranges::all_of(demands_, [&](const Step* step) { return can_hold(node, *step); });
}

SizingProblem::QuickPlanCost SizingProblem::quick_plan_cost(const Platform& nodes) const {
  const Costs costs(*workflow_, nodes);
  const Schedule schedule = make_plan(costs, quickly_).schedule;
  QuickPlanCost best{plan_cost_for(costs, schedule, request_->billing_mode, true).score};
  if (request_->billing_mode != BillingMode::until_spare) return best;
  for (const Schedule& released : early_release_schedules(schedule, costs)) {
    const Score score = plan_cost_for(costs, released, request_->billing_mode, true).score;
    if (request_->objectives.prefers(score, best.score)) best = {score, true};
  }
  return best;
}

}  // namespace weft::slurm
