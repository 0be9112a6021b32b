#include "slurm/sizing/node_choice.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/core.h>

#include "planner/tradeoff/early_release.hpp"
#include "slurm/sizing/node_selection.hpp"
#include "slurm/sizing/pareto_options.hpp"
#include "slurm/sizing/unpinning.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {
namespace {

/// A wait this short is Slurm's own delay.
constexpr Seconds kAtOnce{5};

template <class Wanted>
Platform nodes_where(const Platform& platform, Wanted wanted) {
  std::vector<NodeId> kept;
  for (const NodeId node : platform.nodes.ids()) {
    if (wanted(platform.nodes[node])) kept.push_back(node);
  }
  return platform.subset(kept);
}

std::size_t most_nodes_for(const Request& request, const Candidates& candidates) {
  const std::size_t count = candidates.platform.nodes.size();
  const std::size_t available = std::min(candidates.partition.max_nodes.value_or(count), count);
  const std::size_t fewest = request.min_nodes.value_or(candidates.partition.min_nodes);
  if (fewest > available) {
    throw InputError(fmt::format("the job needs more than the {} that it can have in partition '{}'",
                                 counted(available, "node"), candidates.partition.name));
  }
  const std::size_t unasked =
      request.required_nodes.empty() ? kDefaultMaxNodes : request.required_nodes.size();
  return std::clamp(request.max_nodes.value_or(unasked), fewest, available);
}

class Chooser {
 public:
  Chooser(const Workflow& workflow, const Candidates& candidates, const Request& request,
          const PlanOptions& options, const WillRun& will_run)
      : workflow_(&workflow),
        candidates_(&candidates),
        request_(&request),
        options_(&options),
        will_run_(&will_run),
        problem_(workflow, candidates, request, options.algorithm),
        most_nodes_(most_nodes_for(request, candidates)) {}

  NodeChoice choose() {
    if (!request_->planned_nodes.empty()) return as_planned();
    return request_->objectives.any() && request_->unfollowed_flag.empty() && request_->required_nodes.empty()
               ? within_objectives()
               : fastest();
  }

 private:
  NodeChoice fastest() {
    const AllocationOption ideal =
        best_option(problem_, with_busy_nodes_slowed(), candidates_->takes_whole, most_nodes_);
    if (!request_->unfollowed_flag.empty() || !request_->required_nodes.empty()) {
      NodeChoice theirs = predicted(ideal);
      theirs.is_pinned = false;
      return theirs;
    }
    if (request_->starts_later) return predicted(for_waiting(ideal));
    if (is_free_now(ideal)) {
      NodeChoice choice = predicted(ideal);
      choice.wait = (*will_run_)(choice);
      if (!choice.wait) return within_limits(std::move(choice));
      // Else jobs that come first, or a reservation, will get those nodes.
      if (choice.wait <= kAtOnce) return choice;
    } else {
      add_free_nodes();
    }
    found_.push_back(for_waiting(ideal));
    add_fastest_kind(ideal);
    return soonest();
  }

  /// A refusal counts as an endless wait.
  NodeChoice with_wait(NodeChoice choice) const {
    choice.wait = request_->has_dependency() ? std::nullopt : (*will_run_)(choice);
    const Seconds wait = choice.wait.value_or(request_->has_dependency() ? Seconds{0} : kUnknownWait);
    if (wait > kAtOnce) choice.score.makespan += wait;
    return choice;
  }

  NodeChoice as_planned() const {
    if (request_->min_nodes || !request_->required_nodes.empty())
      throw InputError("a saved plan names its own nodes, so leave out -N and -w");
    const std::set<std::string>& names = request_->planned_nodes;
    const Platform nodes =
        nodes_where(candidates_->platform, [&](const Node& node) { return names.contains(node.name); });
    return with_wait(predicted(best_option(problem_, nodes, candidates_->takes_whole, names.size())));
  }

  /// It weighs the best allocations of all nodes, and then those of the idle ones.
  NodeChoice within_objectives() const {
    constexpr std::size_t kMostOptions = 3;
    const Objectives& objectives = request_->objectives;
    const Platform idle =
        nodes_where(candidates_->platform, [&](const Node& node) { return !is_busy(node); });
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

  bool is_busy(const Node& node) const { return candidates_->busy.contains(node.name); }

  /// Equal nodes never measure quite the same, and that must not make a job wait while an equal node is idle.
  Platform with_busy_nodes_slowed() const {
    constexpr double kWorthWaitingFor = 1.15;
    Platform platform = candidates_->platform;
    for (Node& node : platform.nodes)
      node.speed /= is_busy(node) && !request_->starts_later ? kWorthWaitingFor : 1;
    return platform;
  }

  bool is_free_now(const AllocationOption& option) const {
    return std::ranges::all_of(option.platform.nodes, [&](const Node& node) {
      return !is_busy(node) || (std::ranges::count(option.size_flags, "--exclusive") == 0 &&
                                candidates_->busy.at(node.name).covers(node.capacity));
    });
  }

  /// Gives nothing if the workflow cannot run on these.
  std::optional<AllocationOption> try_among(const Platform& nodes, bool whole, std::size_t most) const try {
    return nodes.nodes.empty() ? std::nullopt : std::optional(best_option(problem_, nodes, whole, most));
  } catch (const InputError&) {
    return std::nullopt;
  }

  void add_free_nodes() {
    const Platform& all = candidates_->platform;
    const auto has_room = [&](const Node& node) {
      return !is_busy(node) ||
             (!candidates_->takes_whole && candidates_->busy.at(node.name).covers(node.capacity));
    };
    if (auto option = try_among(nodes_where(all, has_room), candidates_->takes_whole, most_nodes_))
      found_.push_back(std::move(*option));
    if (request_->cores_per_node || request_->is_exclusive) return;
    if (auto option = try_among(free_parts(), false, most_nodes_)) found_.push_back(std::move(*option));
  }

  /// Gives what other jobs leave of the nodes, with as many cores on each as gives the most in all. The
  /// result is empty unless it includes part of a busy node.
  Platform free_parts() const {
    Platform parts = nodes_where(candidates_->platform, [&](const Node& node) {
      return !is_busy(node) || !request_->names_memory ||
             candidates_->busy.at(node.name).memory >= node.capacity.memory;
    });
    for (Node& node : parts.nodes)
      node.capacity =
          is_busy(node) ? least_of(node.capacity, candidates_->busy.at(node.name)) : node.capacity;
    parts = nodes_where(parts, [&](const Node& node) {
      return node.capacity.memory >= Bytes::mebibytes(200) && problem_.can_run_every_task(node);
    });
    std::set<int> sizes;
    for (const Node& node : parts.nodes) sizes.insert(node.capacity.cores);
    std::pair<double, int> best{0, 1};
    for (const int cores : sizes) {
      std::vector<double> speeds;
      for (const Node& node : parts.nodes) speeds.push_back(node.capacity.cores >= cores ? node.speed : 0);
      std::ranges::sort(speeds, std::greater());
      speeds.resize(std::min(speeds.size(), most_nodes_));
      best = std::max(best, {std::reduce(speeds.begin(), speeds.end()) * cores, cores});
    }
    parts = nodes_where(parts, [&](const Node& node) { return node.capacity.cores >= best.second; });
    return std::ranges::any_of(parts.nodes, [&](const Node& node) { return is_busy(node); }) ? parts
                                                                                             : Platform{};
  }

  /// A job that must wait should not be pinned. If this one cannot be unpinned, it keeps to the nodes that
  /// can run every task.
  AllocationOption for_waiting(const AllocationOption& option) const {
    AllocationOption loose = unpinned(problem_, option);
    if (!loose.is_pinned) return loose;
    const auto plain =
        try_among(nodes_where(candidates_->platform,
                              [&](const Node& node) { return problem_.can_run_every_task(node); }),
                  candidates_->takes_whole, most_nodes_);
    return plain ? unpinned(problem_, *plain) : loose;
  }

  void add_fastest_kind(const AllocationOption& ideal) {
    constexpr double kAlike = 0.85;
    const auto [slowest, fastest] =
        std::ranges::minmax(ideal.platform.nodes | std::views::transform(&Node::speed));
    const double least = fastest * kAlike;
    if (slowest >= least) return;
    const Platform fast =
        nodes_where(candidates_->platform, [&](const Node& node) { return node.speed >= least; });
    if (const auto option = try_among(fast, candidates_->takes_whole, most_nodes_))
      found_.push_back(for_waiting(*option));
  }

  /// `likely` is the 90th percentile of the makespan.
  std::optional<Seconds> time_limit_for(Seconds likely) const {
    constexpr double kMargin = 1.5;
    constexpr Seconds kToStartAndEnd{180};
    if (request_->names_time || (workflow_->rests_on_guess() && request_->least_time.count() == 0))
      return std::nullopt;
    const Seconds wanted = later((likely * kMargin) + kToStartAndEnd, request_->least_time);
    return std::chrono::ceil<std::chrono::minutes>(
        sooner(wanted, candidates_->partition.max_time.value_or(kNever)));
  }

  Score score_on(const Costs& costs, const Plan& plan) const {
    return plan_cost_for(costs, plan.schedule, request_->billing_mode, true).score;
  }

  Plan preferred_plan(const Costs& costs) const {
    Plan plan = predict(costs, *options_);
    if (!request_->objectives.any() || options_->saved || options_->algorithm != kAutoAlgorithm) return plan;
    for (Plan& other : predict_early_releases(plan, costs)) {
      if (request_->objectives.prefers(score_on(costs, other), score_on(costs, plan)))
        plan = std::move(other);
    }
    return plan;
  }

  NodeChoice predicted(const AllocationOption& option) const {
    const Costs costs(*workflow_, option.platform);
    const Plan plan = preferred_plan(costs);
    NodeChoice choice{option,
                      candidates_->partition,
                      time_limit_for(plan.range ? plan.range->high : plan.makespan),
                      std::nullopt,
                      plan.range,
                      plan.basis,
                      plan.algorithm,
                      plan.caveats};
    choice.makespan = plan.makespan;
    choice.score = score_on(costs, plan);
    return choice;
  }

  NodeChoice soonest() {
    constexpr double kUsualRange = 1.5;
    std::ranges::stable_sort(found_, {}, &AllocationOption::makespan);
    const AllocationOption* best = nullptr;
    Seconds best_wait = kNever;
    for (const AllocationOption& option : found_) {
      if (best != nullptr && best_wait + best->makespan <= option.makespan) break;
      const auto wait =
          (*will_run_)({option, candidates_->partition, time_limit_for(option.makespan * kUsualRange)});
      if (!wait || (best != nullptr && *wait + option.makespan >= best_wait + best->makespan)) continue;
      best = &option;
      best_wait = *wait;
    }
    if (best == nullptr) return within_limits(predicted(for_waiting(found_.front())));
    NodeChoice choice = predicted(best->is_pinned && best_wait > kAtOnce ? for_waiting(*best) : *best);
    choice.wait = best_wait;
    return choice;
  }

  /// Slurm refuses the job, perhaps for a limit of the user's account. If a shorter or smaller job is refused
  /// too, sbatch says why.
  NodeChoice within_limits(NodeChoice refused) const {
    NodeChoice shorter = refused;
    shorter.time_limit.reset();
    shorter.wait = refused.time_limit ? (*will_run_)(shorter) : std::nullopt;
    if (shorter.wait) return shorter;
    const std::size_t half = refused.platform.nodes.size() / 2;
    const auto smaller = half == 0 || request_->min_nodes
                             ? std::nullopt
                             : try_among(with_busy_nodes_slowed(), candidates_->takes_whole, half);
    if (!smaller) return refused;
    NodeChoice choice = predicted(is_free_now(*smaller) ? *smaller : for_waiting(*smaller));
    choice.wait = (*will_run_)(choice);
    return choice.wait ? choice : refused;
  }

  const Workflow* workflow_;
  const Candidates* candidates_;
  const Request* request_;
  const PlanOptions* options_;
  const WillRun* will_run_;
  SizingProblem problem_;
  std::size_t most_nodes_;
  std::vector<AllocationOption> found_;
};

}  // namespace

NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options, const WillRun& will_run) try {
  NodeChoice choice = Chooser(workflow, candidates, request, options, will_run).choose();
  if (choice.is_pinned)
    choice.pin = pin_for({workflow, candidates, request, options.algorithm}, choice.platform);
  return choice;
} catch (const FileError& unmet) {
  throw FileError(
      fmt::format("{}\nweft: that counts only the nodes of partition '{}' that are up, and of each only what "
                  "the job would get; see its -c, -n, --mem, -C and -x",
                  unmet.what(), candidates.partition.name));
}

}  // namespace weft::slurm
