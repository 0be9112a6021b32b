#include "planner/engine/replanning/replanning.hpp"

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "planner/engine/state/run_queues.hpp"
#include "planner/model/priorities.hpp"
#include "planner/schedulers/catalogue.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/ranks.hpp"

namespace weft::engine {
namespace {

using Phase = ReplanInput::Phase;

/// A schedule for the rest of a run. Its times count from the snapshot.
class Remainder {
 public:
  Remainder(const ReplanInput& input, const Costs& costs)
      : input_(&input),
        costs_(&costs),
        placement_(costs),
        inputs_(costs.network().zone_count()),
        risks_(costs.kinds().size()) {
    placement_.consider_all_nodes();
    for (const TaskId task : costs.tasks()) {
      if (input.tasks[task].has_set_up) placement_.note_set_up(task, input.tasks[task].node);
    }
    for (const TaskId task : input.order) {
      const ReplanInput::OfTask& known = input.tasks[task];
      if (known.phase == Phase::running) reserve(task, {known.node, Seconds{0}, known.wait});
    }
  }

  void keep(TaskId task) {
    find_inputs(task);
    // A loop may keep to a node that is out of use.
    const Slot slot = slot_where_it_is(task);
    reserve(task, slot.end == kNever ? placement_.earliest_finish(task, inputs_.all) : slot);
  }

  void place_best(TaskId task) {
    find_inputs(task);
    for (std::size_t kind = 0; kind < risks_.size(); ++kind)
      risks_[kind] = costs_->run_times(task)[kind] * input_->caution;
    Slot best = slot_where_it_is(task);
    Seconds least = best.end == kNever ? kNever : cautious_end(best) + traffic_to(task, best.node);
    for (const Slot& slot : {placement_.best_slot(task, inputs_.all, risks_.data()),
                             placement_.earliest_slot(task, inputs_.all.front().sender, inputs_.all)}) {
      if (slot.node == input_->tasks[task].node || slot.end == kNever) continue;
      const Seconds cost = cautious_end(slot) + traffic_to(task, slot.node);
      if (cost < least) std::tie(best, least) = std::pair(slot, cost);
    }
    reserve(task, best);
  }

  /// Schedules are compared by their length, plus something for risk and for the load on the links. Each
  /// transfer takes up two links.
  Seconds cost() const { return cautious_length_ + (2 * traffic_ / costs_->node_count()); }
  Seconds length() const { return length_; }
  const Costs& costs() const { return *costs_; }
  Schedule take() && { return std::move(placement_).take(); }

 private:
  /// By zone.
  struct Inputs {
    explicit Inputs(std::size_t zones) : all(zones), unwritten(zones) {}

    std::vector<Arrival> all;
    std::vector<Arrival> unwritten;
  };

  void reserve(TaskId task, const Slot& chosen) {
    if (const auto running = input_->partners.find(task); running != input_->partners.end()) {
      placement_.reserve(task, chosen, running->second);
    } else {
      placement_.reserve(task, chosen);
    }
    const Slot& slot = placement_.slot(task);
    length_ = later(length_, slot.end);
    cautious_length_ = later(cautious_length_, cautious_end(slot));
    if (input_->tasks[task].phase == Phase::unstarted) traffic_ += traffic_to(task, slot.node);
  }

  Seconds cautious_end(const Slot& slot) const {
    return slot.end + ((slot.end - slot.start) * input_->caution);
  }

  /// How long the task's inputs would take up shared links, and so delay others.
  Seconds traffic_to(TaskId task, NodeId node) const {
    if (costs_->model() == CostModel::classic) return Seconds{0};
    const ReplanInput::OfTask& known = input_->tasks[task];
    Seconds total = node == known.node ? known.wait : Seconds{0};
    for (const Edge& edge : costs_->graph().parents(task)) {
      if (costs_->graph().is_join(edge.parent)) break;
      const ReplanInput::OfTask& parent = input_->tasks[edge.parent];
      const NodeId from = parent.phase == Phase::ended ? parent.node : placement_.slot(edge.parent).node;
      if (from != node && (parent.phase != Phase::ended || node != known.node))
        total += sending_time(edge, from, index_of(costs_->network().zone_of(node)));
    }
    return total;
  }

  /// Only for the task's present node is it known which inputs are already there.
  Slot slot_where_it_is(TaskId task) {
    const ReplanInput::OfTask& known = input_->tasks[task];
    inputs_.unwritten[index_of(costs_->network().zone_of(known.node))].await(
        {known.wait, known.wait, known.node});
    return placement_.earliest_slot(task, known.node, inputs_.unwritten);
  }

  Seconds sending_time(const Edge& edge, NodeId from, std::size_t zone) const {
    Payload payload = costs_->moved(edge);
    payload.bytes =
        std::max(0.0, payload.bytes + (payload.files * input_->tasks[edge.parent].growth_per_file));
    return costs_->network().wires_from(from)[zone].time_for(payload);
  }

  void add_from_tasks(TaskId vertex, Inputs& inputs) const {
    for (std::size_t zone = 0; zone < inputs.all.size(); ++zone) {
      Arrival written;
      Arrival unwritten;
      Seconds written_time{0};
      for (const Edge& edge : costs_->graph().parents(vertex)) {
        if (costs_->graph().is_join(edge.parent)) break;
        const ReplanInput::OfTask& parent = input_->tasks[edge.parent];
        const Slot slot = parent.phase == Phase::ended ? Slot{parent.node} : placement_.slot(edge.parent);
        const Seconds time = sending_time(edge, slot.node, zone);
        (parent.phase == Phase::ended ? written : unwritten).await({slot.end + time, slot.end, slot.node});
        if (parent.phase == Phase::ended) written_time += time;
      }
      // Files that are all there to be sent share the reader's link.
      if (costs_->model() == CostModel::real)
        written = {written_time, written_time - written.elsewhere, written.sender};
      inputs.all[zone] = inputs.unwritten[zone] = unwritten;
      inputs.all[zone].await(written);
    }
  }

  void find_inputs(TaskId task) {
    add_from_tasks(task, inputs_);
    const std::span<const Edge> parents = costs_->graph().parents(task);
    for (auto edge = parents.rbegin(); edge != parents.rend() && costs_->graph().is_join(edge->parent);
         ++edge) {
      const auto [join, is_new] = joins_.try_emplace(edge->parent, inputs_.all.size());
      if (is_new) add_from_tasks(edge->parent, join->second);
      for (std::size_t zone = 0; zone < inputs_.all.size(); ++zone) {
        inputs_.all[zone].await(join->second.all[zone]);
        inputs_.unwritten[zone].await(join->second.unwritten[zone]);
      }
    }
  }

  const ReplanInput* input_;
  const Costs* costs_;
  Placement placement_;
  Inputs inputs_;
  std::unordered_map<TaskId, Inputs> joins_;
  /// The caution for the task at hand, by kind of node.
  std::vector<Seconds> risks_;
  Seconds length_{0};
  Seconds cautious_length_{0};
  Seconds traffic_{0};
};

ReplanResult result_from(Remainder&& remainder, std::vector<TaskId> unstarted, const ReplanInput& input) {
  ReplanResult replanned{.makespan = input.now + remainder.length(), .reason = input.reason};
  const Costs& costs = remainder.costs();
  replanned.schedule = std::move(remainder).take();
  sort_by_start(unstarted, replanned.schedule);
  std::ranges::copy_if(input.order, std::back_inserter(replanned.order),
                       [&](TaskId task) { return input.tasks[task].phase != Phase::unstarted; });
  replanned.order.insert(replanned.order.end(), unstarted.begin(), unstarted.end());
  for (const TaskId task : replanned.order) {
    if (input.tasks[task].phase == Phase::ended) replanned.schedule[task] = {input.tasks[task].node};
  }
  if (input.plan_cost.objectives.any())
    replanned.score = score_of(costs, replanned.schedule, replanned.order, input.account);
  for (const TaskId task : replanned.order) {
    replanned.schedule[task].start += input.now;
    replanned.schedule[task].end += input.now;
  }
  return replanned;
}

}  // namespace

ReplanResult plan_the_rest_without(const std::vector<NodeId>& excluded, const ReplanInput& input) {
  Corrections corrections = input.corrections;
  for (const NodeId node : excluded) corrections.node_slowdowns[node] = Corrections::kOutOfUse;
  const Costs& planned = *input.costs;
  const Costs costs(planned.workflow(), planned.platform(), planned.model(), corrections);
  const auto unstarted_of = [&](std::vector<TaskId> order) {
    std::erase_if(order, [&](TaskId task) {
      return costs.graph().is_join(task) || input.tasks[task].phase != Phase::unstarted;
    });
    return order;
  };

  const std::vector<TaskId> present_order = unstarted_of(input.order);
  auto best = std::make_unique<Remainder>(input, costs);
  for (const TaskId task : present_order) best->keep(task);
  if (input.keeps_layout) return result_from(std::move(*best), present_order, input);

  std::vector<TaskId> by_rank = unstarted_of(in_rank_order(costs.graph(), upward_ranks(costs)));
  sort_by_priority(by_rank, costs.workflow());
  const std::vector<TaskId>* best_order = &present_order;
  for (const std::vector<TaskId>* order : {&std::as_const(by_rank), &present_order}) {
    auto fresh = std::make_unique<Remainder>(input, costs);
    for (const TaskId task : *order) fresh->place_best(task);
    if (fresh->cost() >= best->cost()) continue;
    best = std::move(fresh);
    best_order = order;
  }
  return result_from(std::move(*best), *best_order, input);
}

Seconds likely_replan_time(const Costs& costs) { return all_schedulers().front().likely_time(costs) * 3; }

}  // namespace weft::engine
