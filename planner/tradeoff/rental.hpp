#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft {

/// A workflow on a platform with clouds, where each task rents a machine of its own, or takes its share of
/// one of the platform's own nodes. A plan has a gene for each task, parents first: the index of that type or
/// node.
class Rental {
 public:
  /// To or from another task, by its position. A parent sends to its children one after another.
  struct Tie {
    std::uint32_t other = 0;
    /// The same from both ends.
    std::uint32_t number = 0;
    Payload payload;
  };
  /// In seconds.
  struct Stay {
    /// The first input begins to arrive.
    double begin = 0;
    double start = 0;
    double end = 0;
    /// The last output has left.
    double leave = 0;
  };
  struct Machine {
    Billing billing;
    double failures_per_second = 0;
    std::uint32_t zone = 0;
    bool is_rented = false;
  };
  /// Of one task on one machine.
  struct Quote {
    /// Infinite if it cannot run there.
    double run_time = 0;
    double price_per_hour = 0;
  };

  /// Throws an InputError if the workflow is too large. The costs must outlive it.
  explicit Rental(const Costs& costs);

  const Costs& costs() const { return *costs_; }
  std::size_t task_count() const { return order_.size(); }
  std::size_t tie_count() const { return children_.size(); }
  std::span<const Machine> machines() const { return machines_; }
  std::span<const Quote> quotes(std::size_t task) const {
    return std::span(quotes_).subspan(task * machines_.size(), machines_.size());
  }
  std::span<const Tie> parents(std::size_t task) const { return group(parents_, first_parent_, task); }
  std::span<const Tie> children(std::size_t task) const { return group(children_, first_child_, task); }
  /// By the other end's zone.
  const Wire* wires_of(std::size_t machine) const {
    return costs_->network().wires_from(static_cast<NodeId>(machine));
  }
  double sending_time(const Tie& tie, std::size_t from, std::size_t to) const {
    return from == to && !machines_[from].is_rented
               ? 0
               : wires_of(from)[machines_[to].zone].time_for(tie.payload).count();
  }

  /// It leaves its times in `stays` and `departures`.
  Score score(const Genes& genes);
  const std::vector<Stay>& stays() const { return stays_; }
  /// By tie: how long after its parent's end it begins to be sent.
  const std::vector<double>& departures() const { return departures_; }
  Plan plan(const Genes& genes);

  // For the platform's own nodes, which are filled in the tasks' order.
  void clear_nodes();
  double room_at(std::size_t task, std::size_t node) const {
    return free_cores_[node][cores_for(task, node) - 1];
  }
  void occupy(std::size_t task, std::size_t node, double until);

 private:
  static std::span<const Tie> group(const std::vector<Tie>& ties, const std::vector<std::size_t>& firsts,
                                    std::size_t task) {
    return {ties.data() + firsts[task], ties.data() + firsts[task + 1]};
  }
  void find_ties();
  /// As many as its share of the cores, the memory or the GPUs comes to, whichever is largest.
  std::size_t cores_for(std::size_t task, std::size_t node) const;

  const Costs* costs_;
  std::vector<TaskId> order_;
  std::vector<Machine> machines_;
  std::vector<Quote> quotes_;  // tasks × machines
  std::vector<Tie> parents_;
  std::vector<Tie> children_;
  std::vector<std::size_t> first_parent_;
  std::vector<std::size_t> first_child_;
  std::vector<Stay> stays_;
  std::vector<double> departures_;
  /// Of each own node, when its cores come free, the soonest first.
  std::vector<std::vector<double>> free_cores_;
};

}  // namespace weft
