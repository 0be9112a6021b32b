#include "slurm/sizing/allocation_options.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "planner/model/needs.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

void add_once(std::vector<NodeId>& nodes, NodeId node) {
  if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
}

void fill_up(std::vector<NodeId>& nodes, const std::vector<NodeId>& from, std::size_t count) {
  for (const NodeId node : from) {
    if (nodes.size() < count) add_once(nodes, node);
  }
}

template <class Merit>
std::vector<NodeId> best_first(const Platform& platform, Merit merit) {
  std::vector<NodeId> nodes;
  for (const NodeId node : platform.nodes.ids()) nodes.push_back(node);
  std::ranges::stable_sort(nodes, std::greater(), merit);
  return nodes;
}

std::vector<NodeId> most_capable_first(const Platform& platform) {
  return best_first(platform, [&](NodeId node) {
    return platform.nodes[node].speed * platform.nodes[node].capacity.cores;
  });
}

/// As Slurm lists them, since it makes the first the batch host.
Platform in_order_of(const Platform& all, const Platform& platform) {
  std::vector<NodeId> nodes;
  for (const Node& node : all.nodes) {
    if (const auto own = platform.find(node.name)) nodes.push_back(*own);
  }
  return platform.subset(nodes);
}

/// Slurm spreads --ntasks as it likes. For the prediction, take it to fill the best nodes first.
void limit_total_cores(Platform& platform, int total) {
  std::vector<NodeId> kept;
  for (const NodeId node : most_capable_first(platform)) {
    int& cores = platform.nodes[node].capacity.cores;
    cores = std::min(cores, total);
    total -= cores;
    if (cores > 0) kept.push_back(node);
  }
  platform = platform.subset(kept);
}

Resources least_capacity_in(const Platform& platform) {
  Resources least = platform.nodes.begin()->capacity;
  for (const Node& node : platform.nodes) least = least_of(least, node.capacity);
  return least;
}

/// The most of each resource that the plan uses at once on any node.
Resources peak_use(const Costs& costs, const Schedule& schedule) {
  std::vector<std::tuple<Seconds, bool, NodeId, TaskId>> changes;
  for (const TaskId task : costs.tasks()) {
    for (const NodeId node : schedule.nodes_of(task)) {
      changes.emplace_back(schedule[task].start, true, node, task);
      changes.emplace_back(schedule[task].end, false, node, task);
    }
  }
  std::ranges::sort(changes);
  PerNode<Resources> used(costs.node_count(), {.cores = 0});
  Resources peak;
  for (const auto& [time, starts, node, task] : changes)
    peak = most_of(peak, starts ? used[node] += costs.needs(task) : used[node] -= costs.needs(task));
  return peak;
}

/// Of a job that takes that much of it.
double price_for(Node node, const Resources& part) {
  node.capacity = part;
  return node.price_per_hour();
}

std::string memory_flag(Bytes memory) {
  return fmt::format("--mem={}M", memory == kUnlimitedMemory ? 0 : memory.count / Bytes::mebibytes(1).count);
}

}  // namespace

AllocationOptions::AllocationOptions(const Workflow& workflow, const Candidates& candidates,
                                     const Request& request, const std::string& algorithm)
    : workflow_(&workflow),
      candidates_(&candidates),
      request_(&request),
      quickly_{.algorithm = algorithm == kAutoAlgorithm ? "heft" : algorithm},
      fewest_nodes_(std::max(request.min_nodes.value_or(candidates.partition.min_nodes),
                             request.planned_nodes.size())) {
  std::map<std::tuple<int, Bytes, int, int, std::string>, const Step*, std::greater<>> distinct;
  for (const Step& step : workflow.steps)
    distinct.try_emplace(
        {step.needs.gpus, step.needs.memory, step.needs.cores, step.nodes, to_text(step.constraint)}, &step);
  std::ranges::copy(std::views::values(distinct), std::back_inserter(demands_));
}

bool AllocationOptions::is_universal(const Node& node) const {
  return std::ranges::all_of(demands_, [&](const Step* step) { return can_hold(node, *step); });
}

/// Those that the user names, and enough for each task, such as one with much memory.
AllocationOptions::NodeIds AllocationOptions::indispensable(const Platform& nodes,
                                                            const NodeIds& ranked) const {
  NodeIds chosen;
  for (const std::string& name : request_->required_nodes) {
    const auto node = nodes.find(name);
    if (!node)
      throw InputError(
          fmt::format("--nodelist: {} is not in partition '{}'", name, candidates_->partition.name));
    add_once(chosen, *node);
  }
  for (const Step* step : demands_) {
    const auto holds = [&](NodeId node) { return can_hold(nodes.nodes[node], *step); };
    for (auto node = ranked.begin();
         node != ranked.end() && std::ranges::count_if(chosen, holds) < step->nodes; ++node) {
      if (holds(*node)) add_once(chosen, *node);
    }
  }
  return chosen;
}

Platform AllocationOptions::without_idlers(const Platform& nodes) const {
  if (request_->objectives.any() && quick_plan_cost(in_order_of(candidates_->platform, nodes)).has_cheap_tail)
    return nodes;
  const double barely_longer = request_->objectives.any() ? 1 : 1.03;
  const Plan plan = quick_plan(nodes);
  PerNode<double> work(nodes.nodes.size());
  for (const TaskId task : plan.schedule.ids()) {
    for (const NodeId node : plan.schedule.nodes_of(task))
      work[node] += (plan.schedule[task].end - plan.schedule[task].start).count() * nodes.nodes[node].speed;
  }
  const NodeIds ranked = best_first(nodes, [&](NodeId node) { return work[node]; });
  NodeIds order = indispensable(nodes, ranked);
  const std::size_t fewest = std::min(std::max(order.size(), fewest_nodes_), ranked.size());
  fill_up(order, ranked, ranked.size());
  const auto first = [&](std::size_t count) {
    return nodes.subset({order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)});
  };
  const auto counts = std::views::iota(fewest, order.size());
  const auto enough = std::ranges::partition_point(counts, [&](std::size_t count) {
    return quick_plan(first(count)).makespan > plan.makespan * barely_longer;
  });
  return first(enough == counts.end() ? order.size() : *enough);
}

void AllocationOptions::cut_to_size(AllocationOption& option, const Plan& plan, bool whole) const {
  Platform& platform = option.platform;
  const Resources peak = peak_use(Costs(*workflow_, platform), plan.schedule);
  Resources each = least_capacity_in(platform);
  const bool is_ours_to_size = !request_->cores_per_node && !request_->is_exclusive;
  const bool has_cores_to_spare =
      std::ranges::any_of(platform.nodes, [&](const Node& node) { return node.capacity.cores > peak.cores; });
  // Tasks that are not known yet may need all of a node.
  const bool takes_part = is_ours_to_size && workflow_->expansions.empty() &&
                          (!whole || (each.covers(peak) && has_cores_to_spare));

  if (!request_->names_gpus && each.gpus >= peak.gpus) {
    for (Node& node : platform.nodes) node.capacity.gpus = peak.gpus;
    if (peak.gpus > 0) option.size_flags.push_back(fmt::format("--gres=gpu:{}", peak.gpus));
  }
  if (request_->cores_per_node) return;
  if (!takes_part) {
    option.size_flags.emplace_back("--exclusive");
    const auto most = candidates_->partition.max_memory_per_node;
    if (!request_->names_memory)
      option.size_flags.push_back(memory_flag(most == each.memory ? each.memory : kUnlimitedMemory));
    return;
  }
  if (!request_->names_memory && each.memory != kUnlimitedMemory) {
    // Tasks may need more than they say, so it takes its cores' share at least. The rest is for weft itself.
    const Bytes own{Bytes::mebibytes(200).count + (std::ssize(workflow_->tasks) * 2000)};
    const std::int64_t per_core =
        std::ranges::min(platform.nodes | std::views::transform([](const Node& node) {
                           return node.capacity.memory.count / node.capacity.cores;
                         }));
    each.memory =
        std::min(each.memory, Bytes{std::max(per_core * peak.cores, peak.memory.count + own.count)});
    option.size_flags.push_back(memory_flag(each.memory));
  }
  for (Node& node : platform.nodes) node.capacity = {peak.cores, each.memory, node.capacity.gpus};
  option.size_flags.insert(option.size_flags.end(),
                           {"--ntasks-per-node=1", fmt::format("--cpus-per-task={}", peak.cores)});
}

AllocationOption AllocationOptions::best_of(Platform nodes, bool whole, std::size_t most_nodes) const {
  require_needs_met(*workflow_, nodes);
  if (!whole) {
    // Slurm gives each node the same, so each must have what any task needs.
    Resources need{.cores = 0};
    for (const Step* step : demands_) need = most_of(need, step->needs);
    if (request_->cores_per_node) need = {.cores = 0, .gpus = request_->names_gpus ? 0 : need.gpus};
    NodeIds able = most_capable_first(nodes);
    std::erase_if(able, [&](NodeId node) { return !nodes.nodes[node].capacity.covers(need); });
    if (able.empty())
      throw InputError(
          "no one node has the most cores, memory and GPUs that its tasks need; use --dag-mode=jobs");
    nodes = nodes.subset(able);
  }
  const NodeIds ranked = most_capable_first(nodes);
  if (ranked.size() < fewest_nodes_)
    throw InputError(fmt::format("only {} can take the job", counted(ranked.size(), "node")));
  NodeIds offered = indispensable(nodes, ranked);
  // The default is no limit on what a task needs.
  const std::size_t most = request_->max_nodes || !request_->required_nodes.empty()
                               ? most_nodes
                               : std::max(most_nodes, offered.size());
  offered.resize(std::min(offered.size(), std::max(most, request_->required_nodes.size())));
  fill_up(offered, ranked, most);
  nodes = nodes.subset(offered);
  if (request_->total_cores && request_->cores_per_node) limit_total_cores(nodes, *request_->total_cores);
  if (!whole && !request_->cores_per_node) {
    const Resources each = least_capacity_in(nodes);
    for (Node& node : nodes.nodes) node.capacity = each;
  }

  AllocationOption option{.platform = in_order_of(candidates_->platform, without_idlers(nodes))};
  for (Node& node : option.platform.nodes)
    node.speed = std::ranges::find(candidates_->platform.nodes, node.name, &Node::name)->speed;
  if (!whole && !request_->names_gpus) {
    const int gpus = least_capacity_in(option.platform).gpus;
    for (Node& node : option.platform.nodes) node.capacity.gpus = gpus;
  }
  const Plan plan = quick_plan(option.platform);
  option.makespan = plan.makespan;
  cut_to_size(option, plan, whole);
  return option;
}

AllocationOption AllocationOptions::by_kind(AllocationOption option) const {
  // Equal nodes never measure quite the same.
  constexpr double kAsFast = 0.85;
  const Platform& all = candidates_->platform;
  const PerNode<Node>& chosen = option.platform.nodes;
  const auto is_as_good = [&](const Node& node) {
    return std::ranges::any_of(chosen, [&](const Node& one) {
      const bool is_as_cheap = price_for(node, one.capacity) <= one.price_per_hour() &&
                               node.billing <= one.billing && node.failures_per_hour <= one.failures_per_hour;
      return (is_as_cheap || !request_->objectives.any()) && node.speed >= one.speed * kAsFast &&
             node.capacity.covers(one.capacity) && std::ranges::all_of(demands_, [&](const Step* step) {
               return can_hold(node, *step) || !can_hold(one, *step);
             });
    });
  };
  NodeIds allowed;
  std::vector<std::string> unwanted;
  for (const NodeId node : most_capable_first(all)) {
    // The user's own --exclude takes the place of ours.
    if (is_as_good(all.nodes[node]) || !request_->excluded_nodes.empty()) {
      allowed.push_back(node);
    } else {
      unwanted.push_back(all.nodes[node].name);
    }
  }
  const bool has_choice = allowed.size() > chosen.size();
  if (has_choice && !std::ranges::all_of(allowed, [&](NodeId node) { return is_universal(all.nodes[node]); }))
    return option;

  option.is_pinned = false;
  std::ranges::sort(unwanted);
  option.unwanted = std::move(unwanted);
  if (!has_choice) return option;
  const bool is_whole = std::ranges::count(option.size_flags, "--exclusive") > 0;
  const Resources each = least_capacity_in(option.platform);
  option.platform = in_order_of(all, all.subset({allowed.end() - std::ssize(chosen), allowed.end()}));
  for (Node& node : option.platform.nodes)
    node.capacity = is_whole ? node.capacity : least_of(node.capacity, each);
  option.makespan = quick_plan(option.platform).makespan;
  return option;
}

}  // namespace weft::slurm
