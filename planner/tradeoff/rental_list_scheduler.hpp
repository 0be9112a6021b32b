#pragma once

#include "planner/tradeoff/rental.hpp"

namespace weft {

/// List scheduling for rented machines. It visits the tasks in order, and gives each the machine with the
/// least weighted sum of cost, delay and risk. The machines of a task's children are taken from the plan that
/// it starts from.
class RentalListScheduler {
 public:
  struct Prices {
    /// For each task, the cost of a second of delay.
    std::vector<double> of_delay;
    /// For each task, a due time. Meeting it takes precedence over cost.
    std::vector<double> due;
    double of_risk = 0;
  };

  explicit RentalListScheduler(Rental& rental) : rental_(&rental), ends_(rental.task_count()) {}

  /// These genes must be the ones that the rental scored last.
  void reschedule(Genes& genes, const Prices& prices);

  // These two describe the plan that the rental scored last.
  /// For each task, the longest path from its end to the end of the plan.
  std::vector<double> tails(const Genes& genes) const;
  /// For each task, the weighted share of all paths that go through it. A path's weight is proportional to
  /// e^(length / smoothing).
  std::vector<double> criticality(const Genes& genes, double smoothing) const;

 private:
  /// A task's transfers, if it ran on a machine in one zone.
  struct Traffic {
    double first_input = kNever.count();
    double last_input = 0;
    double sending = 0;
    /// What the task's inputs add to the rent of the machines that send them.
    double senders_cost = 0;
  };

  void find_traffic(std::size_t task, const Genes& genes, double price_of_risk);
  std::size_t best_machine(std::size_t task, std::size_t current, const Prices& prices);
  /// The least time from the parent's end to the child's start.
  double lag(const Rental::Dependency& dependency, std::size_t from, std::size_t to) const {
    return rental_->departures()[dependency.number] + rental_->sending_time(dependency, from, to);
  }

  Rental* rental_;
  std::vector<double> ends_;
  std::vector<Traffic> traffic_;
};

}  // namespace weft
