#include "slurm/sizing/chooser.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "planner/tradeoff/early_release.hpp"
#include "slurm/sizing/best_option.hpp"
#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "slurm/sizing/pareto_options.hpp"
#include "slurm/sizing/time_limit.hpp"
#include "slurm/sizing/unpinning.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {
namespace {

/// A wait this short is Slurm's own delay.
constexpr Seconds kAtOnce{5};

std::size_t most_nodes_for(const SizingProblem& problem) {
  const Request& request = problem.request();
  const Candidates& candidates = problem.candidates();
  const std::size_t available = candidates.platform.nodes.size();
  const std::size_t fewest = std::max(problem.fewest_nodes(), request.required_nodes.size());
  if (fewest > available) {
    throw InputError(fmt::format("the job needs more than the {} that it can have in partition '{}'",
                                 counted(available, "node"), candidates.partition.name));
  }
  const std::size_t unasked =
      request.required_nodes.empty() && !problem.is_modest() ? request.unasked_nodes : fewest;
  const std::size_t most = request.max_nodes.value_or(unasked);
  return std::clamp(std::min(most, request.leeway.most_nodes.value_or(most)), fewest, available);
}

Score score_on(const Request& request, const Costs& costs, const Plan& plan) {
  return plan_cost_for(costs, plan.schedule, request.billing_mode, true).score;
}

Plan preferred_plan(const Request& request, const Costs& costs, const PlanOptions& options) {
  Plan plan = predict(costs, options);
  if (!request.objectives.any() || options.saved || options.algorithm != kAutoAlgorithm) return plan;
  for (Plan& other : predict_early_releases(plan, costs)) {
    if (request.objectives.prefers(score_on(request, costs, other), score_on(request, costs, plan)))
      plan = std::move(other);
  }
  return plan;
}

std::optional<Seconds> unless_guessed(const SizingProblem& problem, Seconds time) {
  const bool has_run_before = problem.request().least_time.count() > 0;
  return problem.workflow().rests_on_guess() && !has_run_before ? std::nullopt : std::optional(time);
}

}  // namespace

Chooser::Chooser(const Workflow& workflow, const Candidates& candidates, const Request& request,
                 const PlanOptions& options, const WillRun& will_run)
    : candidates_(&candidates),
      request_(&request),
      options_(&options),
      will_run_(&will_run),
      problem_(workflow, candidates, request, options.algorithm),
      most_nodes_(most_nodes_for(problem_)) {}

NodeChoice Chooser::choose() const {
  if (!request_->planned_nodes.empty()) return as_planned();
  if (!request_->objectives.any()) return fastest();
  return slurm_picks_nodes() ? predicted(ideal()) : within_objectives();
}

NodeChoice Chooser::first_choice() const {
  const AllocationOption best = ideal();
  return unpredicted(
      slurm_picks_nodes() || (is_free_now(best) && !request_->starts_later) ? best : for_waiting(best));
}

bool Chooser::needs_no_more(Seconds to_start) const {
  const AllocationOption best = ideal();
  return problem_.is_modest() || (is_free_now(best) && best.makespan <= to_start);
}

/// Equal nodes never measure quite the same, and that must not make a job wait while an equal node is idle.
AllocationOption Chooser::ideal() const {
  constexpr double kWorthWaitingFor = 1.15;
  Platform platform = candidates_->platform;
  for (Node& node : platform.nodes)
    node.speed /= is_busy(node) && !request_->starts_later ? kWorthWaitingFor : 1;
  return best_option(problem_, platform, candidates_->takes_whole, most_nodes_);
}

NodeChoice Chooser::fastest() const {
  const AllocationOption best = ideal();
  if (slurm_picks_nodes()) return predicted(best);
  if (request_->starts_later) return predicted(for_waiting(best));
  std::vector<AllocationOption> options;
  const auto add = [&](std::optional<AllocationOption> option) {
    if (option) options.push_back(std::move(*option));
  };
  if (is_free_now(best)) {
    NodeChoice choice = predicted(best);
    choice.wait = (*will_run_)(choice);
    // Else jobs that come first, or a reservation, will get those nodes.
    if (!choice.wait || choice.wait <= kAtOnce) return choice;
  } else {
    add(of_free_nodes());
    add(of_free_parts());
  }
  add(for_waiting(best));
  add(of_fastest_kind(best));
  return soonest(std::move(options));
}

/// A refusal counts as an endless wait.
NodeChoice Chooser::with_wait(NodeChoice choice) const {
  choice.wait = request_->has_dependency() ? std::nullopt : (*will_run_)(choice);
  const Seconds wait = choice.wait.value_or(request_->has_dependency() ? Seconds{0} : kUnknownWait);
  if (wait > kAtOnce) choice.score.makespan += wait;
  return choice;
}

NodeChoice Chooser::as_planned() const {
  if (request_->min_nodes || !request_->required_nodes.empty())
    throw InputError("a saved plan names its own nodes, so leave out -N and -w");
  const std::set<std::string>& names = request_->planned_nodes;
  const Platform nodes =
      nodes_where(candidates_->platform, [&](const Node& node) { return names.contains(node.name); });
  return with_wait(predicted(best_option(problem_, nodes, candidates_->takes_whole, names.size())));
}

/// It weighs the best allocations of all nodes, and then those of the idle ones.
NodeChoice Chooser::within_objectives() const {
  constexpr std::size_t kMostOptions = 3;
  const Objectives& objectives = request_->objectives;
  const Platform idle = nodes_where(candidates_->platform, [&](const Node& node) { return !is_busy(node); });
  std::optional<NodeChoice> best;
  for (const Platform* nodes : {&candidates_->platform, &idle}) {
    for (const AllocationOption& option : pareto_options(problem_, *nodes, most_nodes_, kMostOptions)) {
      NodeChoice choice =
          predicted(is_free_now(option) && !request_->starts_later ? option : for_waiting(option));
      if (best && !objectives.prefers(choice.score, best->score)) break;
      choice = with_wait(std::move(choice));
      if (!best || objectives.prefers(choice.score, best->score)) best = std::move(choice);
    }
    if (idle.nodes.empty() || idle.nodes.size() == nodes->nodes.size()) break;
  }
  return best ? *best
              : with_wait(predicted(
                    best_option(problem_, candidates_->platform, candidates_->takes_whole, most_nodes_)));
}

bool Chooser::is_free_now(const AllocationOption& option) const {
  return std::ranges::all_of(option.platform.nodes, [&](const Node& node) {
    return !is_busy(node) || (std::ranges::count(option.size_flags, "--exclusive") == 0 &&
                              candidates_->busy.at(node.name).covers(node.capacity));
  });
}

bool Chooser::slurm_picks_nodes() const {
  return !request_->unfollowed_flag.empty() || !request_->required_nodes.empty() ||
         candidates_->are_stand_ins;
}

/// Gives nothing if the workflow cannot run on these.
std::optional<AllocationOption> Chooser::try_among(const Platform& nodes, bool whole) const try {
  return nodes.nodes.empty() ? std::nullopt : std::optional(best_option(problem_, nodes, whole, most_nodes_));
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<AllocationOption> Chooser::of_free_nodes() const {
  const auto has_room = [&](const Node& node) {
    return !is_busy(node) ||
           (!candidates_->takes_whole && candidates_->busy.at(node.name).covers(node.capacity));
  };
  return try_among(nodes_where(candidates_->platform, has_room), candidates_->takes_whole);
}

/// Takes what other jobs leave of the nodes. It gives nothing unless that includes part of a busy node.
std::optional<AllocationOption> Chooser::of_free_parts() const {
  if (!request_->leaves_cores()) return std::nullopt;
  Platform parts = nodes_where(candidates_->platform, [&](const Node& node) {
    return !is_busy(node) || !request_->names_memory ||
           candidates_->busy.at(node.name).memory >= node.capacity.memory;
  });
  for (Node& node : parts.nodes)
    node.capacity = is_busy(node) ? least_of(node.capacity, candidates_->busy.at(node.name)) : node.capacity;
  parts = nodes_where(parts, [&](const Node& node) {
    return node.capacity.memory >= kOwnMemory && problem_.can_run_every_task(node);
  });
  if (std::ranges::none_of(parts.nodes, [&](const Node& node) { return is_busy(node); })) return std::nullopt;
  return try_among(parts, false);
}

std::optional<AllocationOption> Chooser::of_fastest_kind(const AllocationOption& best) const {
  constexpr double kAlike = 0.85;
  const auto [slowest, quickest] =
      std::ranges::minmax(best.platform.nodes | std::views::transform(&Node::speed));
  const double least = quickest * kAlike;
  if (slowest >= least) return std::nullopt;
  const auto option =
      try_among(nodes_where(candidates_->platform, [&](const Node& node) { return node.speed >= least; }),
                candidates_->takes_whole);
  return option ? std::optional(for_waiting(*option)) : std::nullopt;
}

/// A job that must wait should not be pinned. If this one cannot be unpinned, it keeps to the nodes that
/// can run every task.
AllocationOption Chooser::for_waiting(const AllocationOption& option) const {
  AllocationOption loose = unpinned(problem_, option);
  if (!loose.is_pinned) return loose;
  const auto plain = try_among(
      nodes_where(candidates_->platform, [&](const Node& node) { return problem_.can_run_every_task(node); }),
      candidates_->takes_whole);
  return plain ? unpinned(problem_, *plain) : loose;
}

AllocationOption Chooser::with_pin_if_allowed(AllocationOption option) const {
  if (slurm_picks_nodes()) option.is_pinned = false;
  if (!option.is_pinned || request_->leeway.pins) return option;
  option = for_waiting(option);
  if (!option.is_pinned) return option;
  throw InputError(
      "no one kind of node can run every task, and this site lets weft pin no job; name the nodes with -w, "
      "or use "
      "--dag-mode=jobs");
}

NodeChoice Chooser::unpredicted(const AllocationOption& option) const {
  constexpr double kUsualRange = 1.5;
  NodeChoice choice{with_pin_if_allowed(option), candidates_->partition};
  choice.time_limit = time_limit_for(*candidates_, *request_, choice.size,
                                     unless_guessed(problem_, choice.makespan * kUsualRange));
  return choice;
}

NodeChoice Chooser::predicted(const AllocationOption& option) const {
  NodeChoice choice{with_pin_if_allowed(option), candidates_->partition};
  const Costs costs(problem_.workflow(), choice.platform);
  Plan plan = preferred_plan(*request_, costs, *options_);
  const Seconds likely = plan.range ? plan.range->high : plan.makespan;
  choice.time_limit = time_limit_for(*candidates_, *request_, choice.size, unless_guessed(problem_, likely));
  choice.makespan = plan.makespan;
  choice.score = score_on(*request_, costs, plan);
  choice.range = plan.range;
  choice.basis = std::move(plan.basis);
  choice.algorithm = std::move(plan.algorithm);
  choice.caveats = std::move(plan.caveats);
  if (auto caveat = overlong_task_in(problem_, plan.schedule, choice.size))
    choice.caveats.push_back(std::move(*caveat));
  choice.is_modest = problem_.is_modest();
  return choice;
}

NodeChoice Chooser::soonest(std::vector<AllocationOption> options) const {
  std::ranges::stable_sort(options, {}, &AllocationOption::makespan);
  const AllocationOption* best = nullptr;
  Seconds best_wait = kNever;
  for (const AllocationOption& option : options) {
    if (best != nullptr && best_wait + best->makespan <= option.makespan) break;
    const auto wait = (*will_run_)(unpredicted(option));
    if (!wait || (best != nullptr && *wait + option.makespan >= best_wait + best->makespan)) continue;
    best = &option;
    best_wait = *wait;
  }
  if (best == nullptr) return predicted(for_waiting(options.front()));
  NodeChoice choice = predicted(best->is_pinned && best_wait > kAtOnce ? for_waiting(*best) : *best);
  choice.wait = best_wait;
  return choice;
}

}  // namespace weft::slurm
