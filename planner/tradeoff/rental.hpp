#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft {

/// The time and cost model of a workflow on a platform with clouds. Each task rents a machine of its own, or
/// takes a share of one of the platform's own nodes.
///
/// Tasks are numbered by their position in a topological order. A plan has one gene for each task, which is
/// the index of its machine type or node.
class Rental {
 public:
  /// An edge to or from another task. A parent sends to its children one after another.
  struct Dependency {
    std::uint32_t other = 0;
    /// The edge has the same number at both its ends.
    std::uint32_t number = 0;
    Payload payload;
  };
  /// A task's time on its machine, in seconds.
  struct Lease {
    /// The first input begins to arrive.
    double acquire = 0;
    double start = 0;
    double end = 0;
    /// The last output has left.
    double release = 0;
  };
  struct Machine {
    Billing billing;
    double failures_per_second = 0;
    std::uint32_t zone = 0;
    bool is_rented = false;
  };
  /// The run time and price of one task on one machine.
  struct Quote {
    /// This is infinite if the task cannot run there.
    double run_time = 0;
    double price_per_hour = 0;
  };

  /// Throws an InputError if the workflow is too large. The costs must outlive it.
  explicit Rental(const Costs& costs);

  const Costs& costs() const { return *costs_; }
  std::size_t task_count() const { return order_.size(); }
  std::size_t dependency_count() const { return children_.size(); }
  std::span<const Machine> machines() const { return machines_; }
  std::span<const Quote> quotes(std::size_t task) const {
    return std::span(quotes_).subspan(task * machines_.size(), machines_.size());
  }
  std::span<const Dependency> parents(std::size_t task) const { return group(parents_, first_parent_, task); }
  std::span<const Dependency> children(std::size_t task) const {
    return group(children_, first_child_, task);
  }
  /// The result is indexed by the zone of the other end.
  const Wire* wires_of(std::size_t machine) const {
    return costs_->network().wires_from(static_cast<NodeId>(machine));
  }
  double sending_time(const Dependency& dependency, std::size_t from, std::size_t to) const {
    return from == to && !machines_[from].is_rented
               ? 0
               : wires_of(from)[machines_[to].zone].time_for(dependency.payload).count();
  }

  /// Evaluates a plan, and leaves its times in `leases` and `departures`.
  Score score(const Genes& genes);
  const std::vector<Lease>& leases() const { return leases_; }
  /// For each dependency, how long after the parent's end its transfer begins.
  const std::vector<double>& departures() const { return departures_; }
  Plan plan(const Genes& genes);

  // These track the cores of the platform's own nodes, which are filled in the order of the tasks.
  void clear_nodes();
  double room_at(std::size_t task, std::size_t node) const {
    return free_cores_[node][cores_for(task, node) - 1];
  }
  void occupy(std::size_t task, std::size_t node, double until);

 private:
  static std::span<const Dependency> group(const std::vector<Dependency>& dependencies,
                                           const std::vector<std::size_t>& firsts, std::size_t task) {
    return {dependencies.data() + firsts[task], dependencies.data() + firsts[task + 1]};
  }
  void find_dependencies();
  /// The number of cores that matches the task's largest share of the node's cores, memory or GPUs.
  std::size_t cores_for(std::size_t task, std::size_t node) const;

  const Costs* costs_;
  std::vector<TaskId> order_;
  std::vector<Machine> machines_;
  std::vector<Quote> quotes_;  // tasks × machines
  std::vector<Dependency> parents_;
  std::vector<Dependency> children_;
  std::vector<std::size_t> first_parent_;
  std::vector<std::size_t> first_child_;
  std::vector<Lease> leases_;
  std::vector<double> departures_;
  /// For each of the platform's own nodes, the sorted times at which its cores become free.
  std::vector<std::vector<double>> free_cores_;
};

}  // namespace weft
