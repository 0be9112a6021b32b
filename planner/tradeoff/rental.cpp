#include "planner/tradeoff/rental.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/search/assignment.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

Rental::Rental(const Costs& costs) : costs_(&costs) {
  if (costs.task_count() * costs.node_count() > limits::kRentalQuotes ||
      costs.graph().dependency_count() > limits::kRentalEdges)
    throw InputError(
        fmt::format("with clouds, the limits are {} dependencies, and {} for tasks times machine types",
                    limits::kRentalEdges, limits::kRentalQuotes));
  order_ = in_rank_order(costs.graph(), upward_ranks(costs));
  std::erase_if(order_, [&](TaskId vertex) { return costs.graph().is_join(vertex); });
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    machines_.push_back({node.billing, node.failures_per_hour / kHour.count(),
                         index_of(costs.network().zone_of(id)), node.is_rented()});
    free_cores_.emplace_back(node.is_rented() ? 0 : node.capacity.cores);
  }
  for (const TaskId task : order_) {
    const Step& step = costs.workflow().step_of(task);
    if (step.nodes > 1)
      throw FileError(
          costs.workflow().source, step.line,
          fmt::format("task '{}' spans nodes, and with clouds each task rents one machine", step.name));
    for (const NodeId id : costs.nodes()) {
      const Node& node = costs.platform().nodes[id];
      quotes_.push_back({costs.run_time(task, id).count(),
                         node.price_per_hour(node.is_rented() ? node.capacity : costs.needs(task))});
    }
  }
  find_dependencies();
  leases_.resize(task_count());
  departures_.resize(dependency_count());
}

void Rental::find_dependencies() {
  const Graph& graph = costs_->graph();
  PerTask<std::uint32_t> positions(task_count());
  for (std::uint32_t position = 0; position < task_count(); ++position)
    positions[order_[position]] = position;
  std::vector<std::vector<Dependency>> parents(task_count());
  for (const TaskId task : order_) {
    first_child_.push_back(children_.size());
    const auto add = [&](TaskId child, const Payload& payload) {
      const auto number = static_cast<std::uint32_t>(children_.size());
      children_.push_back({positions[child], number, payload});
      parents[positions[child]].push_back({positions[task], number, payload});
    };
    for (const Arc arc : graph.children(task)) {
      if (!graph.is_join(arc.child)) add(arc.child, graph.edge(arc).all);
      for (const Arc beyond : graph.is_join(arc.child) ? graph.children(arc.child) : std::span<const Arc>())
        add(beyond.child, graph.edge(arc).all);
    }
  }
  first_child_.push_back(children_.size());
  for (const std::vector<Dependency>& dependencies : parents) {
    first_parent_.push_back(parents_.size());
    parents_.insert(parents_.end(), dependencies.begin(), dependencies.end());
  }
  first_parent_.push_back(parents_.size());
}

std::size_t Rental::cores_for(std::size_t task, std::size_t node) const {
  const Resources& capacity = costs_->platform().nodes[static_cast<NodeId>(node)].capacity;
  const Resources& needs = costs_->needs(order_[task]);
  const double share =
      std::max(static_cast<double>(needs.memory.count) / static_cast<double>(capacity.memory.count),
               static_cast<double>(needs.gpus) / std::max(capacity.gpus, 1));
  return std::clamp(std::max(needs.cores, static_cast<int>(std::ceil(share * capacity.cores))), 1,
                    capacity.cores);
}

void Rental::clear_nodes() {
  for (std::vector<double>& cores : free_cores_) std::ranges::fill(cores, 0);
}

void Rental::occupy(std::size_t task, std::size_t node, double until) {
  std::vector<double>& cores = free_cores_[node];
  const auto taken = cores.begin() + static_cast<std::ptrdiff_t>(cores_for(task, node));
  std::fill(cores.begin(), taken, until);
  std::rotate(cores.begin(), taken, std::upper_bound(taken, cores.end(), until));
}

Score Rental::score(const Genes& genes) {
  std::ranges::fill(leases_, Lease{.acquire = kNever.count()});
  clear_nodes();
  Score score;
  for (std::size_t task = 0; task < task_count(); ++task) {
    const std::size_t own = genes[task];
    const Machine& machine = machines_[own];
    const Quote& quote = quotes(task)[own];
    if (quote.run_time == kNever.count()) return {kNever, kNever.count()};
    Lease& lease = leases_[task];
    if (!machine.is_rented) lease.start = std::max(lease.start, room_at(task, own));
    lease.acquire = std::min(lease.acquire, lease.start);
    lease.release = lease.end = lease.start + quote.run_time;
    if (!machine.is_rented) occupy(task, own, lease.end);
    for (const Dependency& dependency : children(task)) {
      Lease& child = leases_[dependency.other];
      const bool has_files = dependency.payload.files > 0;
      departures_[dependency.number] = has_files ? lease.release - lease.end : 0;
      if (has_files) child.acquire = std::min(child.acquire, lease.release);
      lease.release += sending_time(dependency, own, genes[dependency.other]);
      child.start = std::max(child.start, has_files ? lease.release : lease.end);
    }
    const double rent = machine.is_rented ? lease.release - lease.acquire : quote.run_time;
    score.makespan = later(score.makespan, Seconds(lease.end));
    score.cost += quote.price_per_hour * machine.billing.hours_for(Seconds(rent));
    score.risk += machine.failures_per_second * rent;
  }
  return score;
}

Plan Rental::plan(const Genes& genes) {
  const Score result = score(genes);
  Plan plan{.schedule = Schedule(costs_->graph().vertex_count()),
            .makespan = result.makespan,
            .caveats = costs_->caveats(),
            .plan_cost = PlanCost{.billing_mode = BillingMode::by_task, .score = result}};
  for (std::size_t task = 0; task < task_count(); ++task)
    plan.schedule[order_[task]] = {NodeId{genes[task]}, Seconds(leases_[task].start),
                                   Seconds(leases_[task].end)};
  for (const TaskId vertex : costs_->graph().order()) {
    if (!costs_->graph().is_join(vertex)) continue;
    for (const Edge& edge : costs_->graph().parents(vertex))
      plan.schedule[vertex].start = plan.schedule[vertex].end =
          later(plan.schedule[vertex].end, plan.schedule[edge.parent].end);
  }
  plan.lower_bound = std::ranges::max(longest_paths(
      costs_->graph(), [&](TaskId task) { return costs_->least_run_time(task); },
      [](const Edge&) { return Seconds{0}; }));
  plan.lower_bound = sooner(plan.lower_bound, plan.makespan);
  plan.critical_path = critical_path_of(plan.schedule, *costs_);
  return plan;
}

}  // namespace weft
