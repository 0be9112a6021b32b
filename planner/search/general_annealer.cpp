#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "planner/schedulers/placement/profile.hpp"
#include "planner/schedulers/placement/shapes.hpp"
#include "planner/schedulers/tolerance.hpp"
#include "planner/search/annealers.hpp"

namespace weft {
namespace {

class GeneralAnnealer {
 public:
  GeneralAnnealer(const SearchStart& start, std::uint64_t seed)
      : costs_(start.costs), lower_bound_(start.lower_bound), shapes_(*costs_), random_(seed) {
    for (const Node& node : costs_->platform().nodes) profiles_.add(Profile(node.capacity));
    current_.assignment = Assignment::of(*start.schedule, *costs_);
    current_.slots.resize(costs_->graph().vertex_count());
    evaluate(current_, 0);
  }

  Assignment run(SearchBudget budget) && {
    // The temperatures are fractions of the mean run time of a task.
    constexpr double kFirstTemperature = 0.03;
    constexpr double kLastTemperature = 0.001;
    const Seconds first_temperature = kFirstTemperature * mean_run_time_in(current_.slots);

    State best = current_;
    find_critical_chain();
    while (const auto used = budget.next_evaluation()) {
      trial_ = current_;
      evaluate(trial_, make_random_move(trial_.assignment));
      const Seconds temperature = first_temperature * std::pow(kLastTemperature / kFirstTemperature, *used);
      if (trial_.energy > current_.energy - (temperature * std::log(1 - random_.fraction()))) continue;
      std::swap(current_, trial_);
      find_critical_chain();
      if (current_.makespan < best.makespan) best = current_;
      if (!clearly_less(lower_bound_, best.makespan)) break;
    }
    return std::move(best.assignment);
  }

 private:
  struct State {
    Assignment assignment;
    /// This includes the joins, whose inputs are assumed to cross the network.
    Schedule slots;
    Seconds makespan{0};
    /// The makespan plus a part of the mean end time, which rewards a move that only makes room for a later
    /// one.
    Seconds energy{0};
  };

  Seconds arrival(const State& state, const Edge& edge) const {
    const Slot& parent = state.slots[edge.parent];
    return parent.end + (costs_->graph().is_join(edge.child)
                             ? costs_->mean_transfer_time(edge)
                             : costs_->transfer_time(edge, parent.node, state.assignment.nodes[edge.child]));
  }

  /// Computes the slots, the makespan and the energy. The first `unchanged` tasks in the order keep their
  /// slots.
  void evaluate(State& state, std::size_t unchanged) {
    constexpr double kWeightOfMeanEnd = 0.5;
    for (Profile& profile : profiles_) profile.release_all();
    Seconds total_ends{0};
    state.makespan = {};
    for (std::size_t position = 0; position < state.slots.size(); ++position) {
      const TaskId task = state.assignment.order[position];
      const NodeId node = state.assignment.nodes[task];
      const Resources& needs = shapes_.demand(costs_->need_of(task)).held;
      Slot& slot = state.slots[task];
      if (position >= unchanged) {
        Seconds ready{0};
        for (const Edge& edge : costs_->graph().parents(task)) ready = later(ready, arrival(state, edge));
        const Seconds length = costs_->run_time(task, node);
        const Seconds start = profiles_[node].earliest_start(ready, length, needs);
        slot = {node, start, start + length};
      }
      profiles_[node].reserve(slot.start, slot.end, needs);
      total_ends += slot.end;
      state.makespan = std::max(state.makespan, slot.end);
    }
    state.energy = state.makespan + (kWeightOfMeanEnd * total_ends / state.slots.size());
  }

  /// Walks back from the task that ends last. Each task in the chain waited for the next one's data, or for
  /// its resources.
  void find_critical_chain() {
    const Schedule& slots = current_.slots;
    const std::vector<TaskId>& order = current_.assignment.order;
    critical_chain_ = {static_cast<TaskId>(std::ranges::max_element(slots, {}, &Slot::end) - slots.begin())};
    std::optional<TaskId> awaited = critical_chain_.back();
    for (std::size_t position = order.size(); position-- > 0;) {
      const TaskId task = order[position];
      const Slot& waiting = slots[critical_chain_.back()];
      if (awaited ? task != awaited : slots[task].node != waiting.node || slots[task].end != waiting.start)
        continue;
      critical_chain_.push_back(task);
      awaited.reset();
      for (const Edge& edge : costs_->graph().parents(task)) {
        if (arrival(current_, edge) == slots[task].start) awaited = edge.parent;
      }
    }
  }

  /// Makes one random move: a new node, a swap of nodes, or a new position. Returns the first position in the
  /// order that changed.
  std::size_t make_random_move(Assignment& assignment) {
    constexpr std::size_t kNearbyPositions = 32;
    std::vector<TaskId>& order = assignment.order;
    const TaskId task = random_.below(2) == 0 ? critical_chain_[random_.below(critical_chain_.size())]
                                              : order[random_.below(order.size())];
    const std::size_t position = std::ranges::find(order, task) - order.begin();
    NodeId& node = assignment.nodes[task];
    switch (random_.below(3)) {
      case 0:
        if (const auto other = static_cast<NodeId>(random_.below(costs_->node_count()));
            other != node && costs_->can_run(task, other)) {
          node = other;
          return position;
        }
        break;
      case 1: {
        const std::size_t first = position - std::min(position, kNearbyPositions);
        const std::size_t other_position =
            first + random_.below(std::min(order.size(), position + kNearbyPositions) - first);
        NodeId& other = assignment.nodes[order[other_position]];
        if (other == node || !costs_->can_run(task, other) || !costs_->can_run(order[other_position], node))
          break;
        std::swap(node, other);
        return std::min(position, other_position);
      }
      default:
        break;
    }
    return move_in_order(order, position);
  }

  /// Moves the task to a random position between its parents and its children.
  std::size_t move_in_order(std::vector<TaskId>& order, std::size_t position) {
    const TaskId task = order[position];
    const Graph& graph = costs_->graph();
    std::size_t first = position;
    while (first > 0 && !std::ranges::binary_search(graph.parents(task), order[first - 1], {}, &Edge::parent))
      --first;
    std::size_t end = position + 1;
    while (end < order.size() &&
           !std::ranges::binary_search(graph.children(task), order[end], {}, &Arc::child))
      ++end;
    const std::size_t new_position = first + random_.below(end - first);
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(position));
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(new_position), task);
    return std::min(position, new_position);
  }

  const Costs* costs_;
  Seconds lower_bound_;
  Shapes shapes_;
  Random random_;
  PerNode<Profile> profiles_;
  State current_;
  State trial_;
  std::vector<TaskId> critical_chain_;
};

}  // namespace

Assignment anneal_with_any_needs(const SearchStart& start, std::uint64_t seed, SearchBudget budget) {
  return GeneralAnnealer(start, seed).run(budget);
}

}  // namespace weft
