#include "slurm/sizing/best_option.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/core.h>

#include "planner/model/needs.hpp"
#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "slurm/sizing/node_selection.hpp"
#include "slurm/sizing/share_search.hpp"
#include "slurm/sizing/time_limit.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

/// The most that a plan uses at once.
struct PeakUse {
  PeakUse(const Workflow& workflow, const Selection& selection) {
    const Schedule& schedule = selection.plan.schedule;
    std::vector<std::tuple<Seconds, bool, NodeId, TaskId>> changes;
    for (const TaskId task : workflow.tasks.ids()) {
      for (const NodeId node : schedule.nodes_of(task)) {
        changes.emplace_back(schedule[task].start, true, node, task);
        changes.emplace_back(schedule[task].end, false, node, task);
      }
    }
    std::ranges::sort(changes);
    PerNode<Resources> used(selection.platform.nodes.size(), {.cores = 0});
    int cores = 0;
    for (const auto& [time, starts, node, task] : changes) {
      const Resources& need = workflow.step_of(task).needs;
      on_one_node = most_of(on_one_node, starts ? used[node] += need : used[node] -= need);
      cores += starts ? need.cores : -need.cores;
      cores_in_all = std::max(cores_in_all, cores);
    }
  }

  Resources on_one_node;
  int cores_in_all = 0;
};

/// Gives the few kinds of task that do most of the work.
std::vector<ShareGoal::Load> loads_in(const Workflow& workflow, const Schedule& schedule) {
  constexpr std::size_t kMostKinds = 8;
  constexpr Seconds kShortest{1e-3};
  std::map<Resources, double> work;
  for (const TaskId task : workflow.tasks.ids()) {
    const Step& step = workflow.step_of(task);
    work[step.needs] +=
        later(schedule[task].end - schedule[task].start, kShortest).count() * step.needs.cores * step.nodes;
  }
  std::vector<ShareGoal::Load> loads;
  loads.reserve(work.size());
  for (const auto& [need, amount] : work) loads.push_back({need, amount});
  std::ranges::stable_sort(loads, std::greater(), &ShareGoal::Load::weight);
  loads.resize(std::min(loads.size(), kMostKinds));
  double total = 0;
  for (const ShareGoal::Load& load : loads) total += load.weight;
  for (ShareGoal::Load& load : loads) load.weight /= total;
  return loads;
}

Platform with_cores_at_most(Platform nodes, const SizingProblem& problem) {
  if (!problem.request().leaves_cores() || problem.request().memory_per_core) return nodes;
  for (Node& node : nodes.nodes) node.capacity.cores = std::min(node.capacity.cores, problem.most_cores());
  return nodes;
}

/// It starts from the nodes that the plan would like if nothing limited the job.
class OptionFinder {
 public:
  OptionFinder(const SizingProblem& problem, const Platform& nodes, std::size_t most_nodes)
      : problem_(&problem),
        candidates_(&problem.candidates()),
        request_(&problem.request()),
        nodes_(&nodes),
        most_nodes_(most_nodes),
        liked_(select_nodes(problem, with_cores_at_most(nodes, problem), most_nodes)),
        time_(time_needed(problem, liked_.plan.schedule)) {}

  AllocationOption find(bool may_take_whole) const {
    if (request_->total_cores) return spread_by_slurm();
    if (request_->is_exclusive) {
      if (auto whole = whole_nodes()) return std::move(*whole);
    }
    try {
      AllocationOption equal = equal_shares();
      return may_take_whole ? or_much_faster_whole_nodes(std::move(equal)) : equal;
    } catch (const InputError&) {
      if (auto whole = may_take_whole ? whole_nodes() : std::nullopt) return std::move(*whole);
      throw;
    }
  }

 private:
  const Limit* broken_by(const JobSize& size) const { return candidates_->limits.broken_by(size, time_); }

  Bytes own_memory() const { return {kOwnMemory.count + (std::ssize(problem_->workflow().tasks) * 2000)}; }

  /// A job of guesses takes no more than is usual in the partition, so that most nodes could run it.
  Bytes most_memory_per_core() const {
    return problem_->is_modest() ? candidates_->median_memory_per_core() : kUnlimitedMemory;
  }

  /// With --ntasks, the user has sized the job, and Slurm decides how many nodes that takes.
  AllocationOption spread_by_slurm() const {
    const int gpus = PeakUse(problem_->workflow(), liked_).on_one_node.gpus;
    AllocationOption option =
        request_->is_exclusive
            ? job_of_whole_nodes(*candidates_, *request_, liked_.platform, gpus)
            : job_of_equal_shares(*candidates_, *request_, liked_.platform, {.gpus = gpus});
    option.makespan = liked_.plan.makespan;
    option.avoided = candidates_->avoided;
    option.size.cpus = std::max<std::int64_t>(option.size.cpus, request_->total_cores.value_or(0));
    if (const Limit* const limit = candidates_->limits.exceeded_by(option.size, request_->required_time))
      throw InputError("the job could never start: its --ntasks takes it over " + limit->name);
    return option;
  }

  /// Asks for what the plan uses at once on any node. It gives nothing if some node has less.
  std::optional<AllocationOption> cut_to_size(const Selection& selection) const {
    Resources share = PeakUse(problem_->workflow(), selection).on_one_node;
    const auto gives_it = [&](const Node& node) {
      const Resources part = part_of(node, share, *request_);
      return node.capacity.covers(part) && (!request_->memory_per_core || part.memory >= share.memory);
    };
    if (!std::ranges::all_of(selection.platform.nodes, gives_it)) return std::nullopt;
    Bytes most = least_capacity_in(selection.platform).memory;
    if (const auto per_core = candidates_->partition.max_memory_per_core;
        per_core && request_->leaves_memory()) {
      most = std::min(most, Bytes{per_core->count * share.cores});
      if (most < share.memory) return std::nullopt;
    }
    // Tasks may need more than they say, so it takes its cores' share at least.
    if (most != kUnlimitedMemory) {
      const std::int64_t of_cores =
          std::min(candidates_->memory_per_core(selection.platform), most_memory_per_core()).count *
          share.cores;
      most = std::min(most, Bytes{std::max(of_cores, share.memory.count + own_memory().count)});
    }
    share.memory = most;
    AllocationOption option = job_of_equal_shares(*candidates_, *request_, selection.platform, share);
    option.makespan = selection.plan.makespan;
    return option;
  }

  AllocationOption equal_shares() const {
    // Tasks that are not known yet may use all that the job has.
    const bool is_known = !problem_->workflow().may_grow();
    const auto plain = cut_to_size(liked_);
    const Limit* const limit = broken_by(plain ? plain->size : candidates_->size_of(liked_.platform));
    if (is_known && plain && limit == nullptr) return *plain;

    const EqualShare share =
        find_equal_share(*candidates_, *request_, *nodes_, most_capable_first(*nodes_), goal(is_known));
    AllocationOption option = job_of_equal_shares(
        *candidates_, *request_, in_order_of(candidates_->platform, share.nodes), share.each);
    const Selection planned = plan_on(*problem_, option.platform);
    option.platform = planned.platform;
    option.makespan = planned.plan.makespan;
    if (is_known) {
      auto less = cut_to_size(select_nodes(*problem_, option.platform, option.platform.nodes.size()));
      if (less && broken_by(less->size) == nullptr) option = std::move(*less);
    }
    if (limit != nullptr && limit->kind != Limit::Kind::least && option.makespan > liked_.plan.makespan)
      option.held_back_by = limit->name;
    return option;
  }

  ShareGoal goal(bool is_known) const {
    Resources need = problem_->largest_need();
    // What the user's flags fix need not be the same on each node.
    if (!request_->leaves_cores()) need.cores = 1;
    if (!request_->leaves_memory() && !request_->memory_per_core) need.memory = {};
    if (request_->names_gpus) need.gpus = 0;
    return {.need = need,
            .fewest_nodes = problem_->fewest_nodes(),
            .most_nodes = is_known ? most_nodes_ : liked_.platform.nodes.size(),
            .most_cores = request_->leaves_cores() ? problem_->most_cores() : std::numeric_limits<int>::max(),
            .loads = loads_in(problem_->workflow(), liked_.plan.schedule),
            .useful_cores = is_known ? PeakUse(problem_->workflow(), liked_).cores_in_all
                                     : std::numeric_limits<double>::infinity(),
            .own_memory = own_memory(),
            .most_memory_per_core = most_memory_per_core(),
            .time = time_,
            .indispensable = [this](const std::vector<NodeId>& able) { return enough_of(able); }};
  }

  std::optional<std::vector<NodeId>> enough_of(const std::vector<NodeId>& able) const {
    std::vector<NodeId> chosen = indispensable(*problem_, *nodes_, able);
    const bool hold_all = std::ranges::all_of(problem_->demands(), [&](const Step* step) {
      return std::ranges::count_if(
                 chosen, [&](NodeId node) { return can_hold(nodes_->nodes[node], *step); }) >= step->nodes;
    });
    return hold_all ? std::optional(std::move(chosen)) : std::nullopt;
  }

  /// Gives nothing if the memory that the site allows with whole nodes is too little for some task.
  std::optional<AllocationOption> taken_whole(const Selection& selection) const try {
    AllocationOption option = job_of_whole_nodes(*candidates_, *request_, selection.platform,
                                                 PeakUse(problem_->workflow(), selection).on_one_node.gpus);
    require_needs_met(problem_->workflow(), option.platform);
    option.makespan = problem_->quick_plan(option.platform).makespan;
    return option;
  } catch (const InputError&) {
    return std::nullopt;
  }

  std::optional<AllocationOption> whole_nodes() const {
    for (std::size_t most = most_nodes_; most >= problem_->fewest_nodes(); --most) {
      const Selection selection = select_nodes(*problem_, *nodes_, most);
      auto option = taken_whole(selection);
      if (option && candidates_->limits.broken_by(option->size, request_->required_time) == nullptr)
        return option;
      most = std::min(most, selection.platform.nodes.size());
    }
    return std::nullopt;
  }

  AllocationOption or_much_faster_whole_nodes(AllocationOption equal) const {
    // A deadline, a budget or a saved plan was weighed on whole nodes.
    const double slower = request_->objectives.any() || !request_->planned_nodes.empty() ? 1 : 1.5;
    if (problem_->is_modest() || equal.makespan <= liked_.plan.makespan * slower) return equal;
    std::optional<AllocationOption> whole = taken_whole(liked_);
    if (!whole || equal.makespan <= whole->makespan * slower) return equal;
    // A job that is not pinned may get the largest kind of node each time.
    Resources largest;
    for (const Node& node : whole->platform.nodes)
      largest = most_of(largest, candidates_->hardware.at(node.name).whole);
    const JobSize most = JobSize::of(whole->platform.nodes.size(), largest);
    if (broken_by(whole->size) != nullptr || broken_by(most) != nullptr) return equal;
    whole->size = most;
    return std::move(*whole);
  }

  const SizingProblem* problem_;
  const Candidates* candidates_;
  const Request* request_;
  const Platform* nodes_;
  std::size_t most_nodes_;
  Selection liked_;
  Seconds time_;
};

}  // namespace

AllocationOption best_option(const SizingProblem& problem, const Platform& nodes, bool whole,
                             std::size_t most_nodes) {
  return OptionFinder(problem, nodes, most_nodes).find(whole && problem.request().leeway.whole_nodes);
}

}  // namespace weft::slurm
