#include "planner/model/bill.hpp"

namespace weft {
namespace {

Score score_by_task(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks) {
  Score score;
  for (const TaskId task : tasks) {
    const Seconds length = schedule[task].end - schedule[task].start;
    score.makespan = later(score.makespan, schedule[task].end);
    for (const NodeId id : schedule.nodes_of(task)) {
      score.cost += price_of_share(costs.platform().nodes[id], costs.needs(task), length);
      score.risk += costs.platform().nodes[id].failures_per_hour * (length / kHour);
    }
  }
  return score;
}

struct NodeUse {
  /// For each node, the time when its last task has ended and its last file has been sent.
  PerNode<std::optional<Seconds>> until;
  /// The last time that a task waits for room. Until then any node might take it, so none is spare.
  Seconds last_wait{0};
  Seconds makespan{0};
};

NodeUse use_of_nodes(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks) {
  NodeUse use{PerNode<std::optional<Seconds>>(costs.node_count())};
  const auto note = [&](NodeId node, Seconds time) {
    use.until[node] = later(use.until[node].value_or(time), time);
  };
  PerTask<Seconds> ready(costs.graph().vertex_count());
  PerTask<bool> is_left(costs.graph().vertex_count());
  for (const TaskId task : tasks) is_left[task] = true;
  for (const TaskId vertex : costs.graph().order()) {
    for (const Edge& edge : costs.graph().parents(vertex)) {
      if (costs.graph().is_join(edge.parent)) ready[vertex] = later(ready[vertex], ready[edge.parent]);
      if (!is_left[edge.parent]) continue;
      const Slot& from = schedule[edge.parent];
      const Seconds arrival =
          from.end + (is_left[vertex] ? costs.transfer_time(edge, from.node, schedule[vertex].node)
                                      : costs.mean_transfer_time(edge));
      ready[vertex] = later(ready[vertex], arrival);
      note(from.node, arrival);
    }
    if (!is_left[vertex]) continue;
    const Slot& slot = schedule[vertex];
    for (const NodeId node : schedule.nodes_of(vertex)) note(node, slot.end);
    if (slot.start > ready[vertex] + (10 * kLaunchCost)) use.last_wait = later(use.last_wait, slot.start);
    use.makespan = later(use.makespan, slot.end);
  }
  return use;
}

Score score_by_node(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks,
                    const Account& account) {
  NodeUse use = use_of_nodes(costs, schedule, tasks);
  for (const NodeId node : account.held) use.until[node] = use.until[node].value_or(Seconds{0});
  Score score{use.makespan};
  bool is_first = true;
  for (const NodeId id : costs.nodes()) {
    const std::optional<Seconds> until = use.until[id];
    if (!until) continue;
    const Node& node = costs.platform().nodes[id];
    const Seconds spare = later(*until, use.last_wait);
    const bool is_host = std::exchange(is_first, false);
    const bool is_given_back = !is_host && account.billing_mode == BillingMode::until_spare &&
                               use.makespan - spare >= kWorthGivingBack;
    score.cost +=
        node.price_per_hour() * node.billing.hours_for(account.now + (is_given_back ? spare : use.makespan));
    // The loss of an idle node costs the run nothing, unless the coordinator is there.
    score.risk += node.failures_per_hour * ((is_host ? use.makespan : *until) / kHour);
  }
  return score;
}

}  // namespace

Score score_of(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks,
               const Account& account) {
  const Score rest = account.billing_mode == BillingMode::by_task
                         ? score_by_task(costs, schedule, tasks)
                         : score_by_node(costs, schedule, tasks, account);
  return {account.now + rest.makespan, account.spent + rest.cost, rest.risk};
}

Score score_of(const Costs& costs, const Schedule& schedule, const Account& account) {
  return score_of(costs, schedule, costs.graph().task_order(), account);
}

}  // namespace weft
