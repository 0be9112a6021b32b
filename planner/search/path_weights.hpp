#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// Forward is along the edges, and backward is against them.
enum class Direction : std::uint8_t { forward, backward };

constexpr Direction opposite(Direction direction) {
  return direction == Direction::forward ? Direction::backward : Direction::forward;
}

/// The weight e^(t / smoothing) of each run time and transfer time t. A path's weight is the product of its
/// parts' weights, so smoothing × log(sum over all paths) is a log-sum-exp approximation of the makespan.
///
/// Joins are on an imaginary node after the platform's last, which all inputs reach at the mean rate.
template <class Real>
class PathWeights {
 public:
  /// The other end of an edge. In its arrays, index 1 applies if both ends are on one node, and 0 otherwise.
  struct Neighbour {
    TaskId task{};
    EdgeId edge{};
    std::array<Real, 2> weight{1, 1};
    std::array<Seconds, 2> time{};
  };

  explicit PathWeights(const Costs& costs)
      : costs_(&costs),
        kinds_(costs.kinds().size()),
        has_zones_(costs.network().zone_count() > 1),
        run_weights_(costs.graph().vertex_count() * kinds_) {
    const Graph& graph = costs.graph();
    const auto add = [&](TaskId task, const Edge& edge) {
      neighbours_.push_back(
          {.task = task, .edge = graph.id_of(edge), .time = {costs.mean_transfer_time(edge)}});
    };
    for (const TaskId task : graph.vertices()) {
      starts_.push_back(neighbours_.size());
      for (const Edge& edge : graph.parents(task)) add(edge.parent, edge);
      starts_.push_back(neighbours_.size());
      for (const Arc arc : graph.children(task)) add(arc.child, graph.edge(arc));
    }
    starts_.push_back(neighbours_.size());
  }

  void set_smoothing(Seconds smoothing) {
    smoothing_ = smoothing;
    for (Neighbour& neighbour : neighbours_) neighbour.weight[0] = weight_of(neighbour.time[0]);
    for (const TaskId task : costs_->graph().vertices()) {
      const RunTimes times = costs_->run_times(task);
      for (std::size_t kind = 0; kind < kinds_; ++kind)
        run_weights_[(index_of(task) * kinds_) + kind] = weight_of(times[kind]);
    }
  }
  Real weight_of(Seconds time) const { return std::exp(static_cast<Real>(time / smoothing_)); }

  /// The task's parents in a forward sweep, and its children in a backward one.
  std::span<const Neighbour> before(TaskId task, Direction direction) const {
    return slice(task, static_cast<std::size_t>(direction), 1);
  }
  std::span<const Neighbour> parents_and_children(TaskId task) const { return slice(task, 0, 2); }

  Real run_weight(TaskId task, std::uint32_t kind) const {
    return run_weights_[(index_of(task) * kinds_) + kind];
  }
  Real transfer_weight(const Neighbour& neighbour, NodeId a, NodeId b) const {
    return has_zones_ && a != b ? weight_of(transfer_time(neighbour, a, b))
                                : neighbour.weight[a == b ? 1 : 0];
  }
  Seconds transfer_time(const Neighbour& neighbour, NodeId a, NodeId b) const {
    if (!has_zones_ || index_of(std::max(a, b)) == costs_->node_count())
      return neighbour.time[a == b ? 1 : 0];
    return costs_->transfer_time(costs_->graph().edges()[index_of(neighbour.edge)], a, b);
  }

 private:
  std::span<const Neighbour> slice(TaskId task, std::size_t first, std::size_t count) const {
    const std::size_t* start = &starts_[(2 * std::size_t{index_of(task)}) + first];
    return {neighbours_.data() + start[0], neighbours_.data() + start[count]};
  }

  const Costs* costs_;
  std::size_t kinds_;
  bool has_zones_;
  Seconds smoothing_{1};
  std::vector<Real> run_weights_;  // vertices × kinds
  /// Each vertex's parents, then its children.
  std::vector<Neighbour> neighbours_;
  std::vector<std::size_t> starts_;
};

}  // namespace weft
