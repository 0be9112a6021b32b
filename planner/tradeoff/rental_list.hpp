#pragma once

#include "planner/tradeoff/rental.hpp"

namespace weft {

/// List scheduling for rented machines. It takes the tasks in turn, and gives each the machine that costs
/// least once time and risk have prices too. What lies after a task is taken from the plan that it starts
/// from.
class RentalLister {
 public:
  struct Prices {
    /// By task: what a second of its delay costs.
    std::vector<double> of_delay;
    /// By task: it should end by then, almost whatever that costs.
    std::vector<double> due;
    double of_risk = 0;
  };

  explicit RentalLister(Rental& rental) : rental_(&rental), ends_(rental.task_count()) {}

  /// The rental's times must be those of these genes.
  void revise(Genes& genes, const Prices& prices);

  // Of the plan that the rental scored last.
  /// For each task, the longest way from its end to the plan's.
  std::vector<double> tails(const Genes& genes) const;
  /// For each task, the share of the paths through it, where a path counts e times less for each `blur` by
  /// which it is shorter than another.
  std::vector<double> criticality(const Genes& genes, double blur) const;

 private:
  /// What a task's ties come to on a machine of one zone.
  struct Traffic {
    double first_input = kNever.count();
    double last_input = 0;
    double sending = 0;
    /// What its inputs add to their senders' rents.
    double senders_cost = 0;
  };

  void find_traffic(std::size_t task, const Genes& genes, double price_of_risk);
  std::size_t best_machine(std::size_t task, std::size_t present, const Prices& prices);
  /// From the parent's end to the child's start, at least.
  double lag(const Rental::Tie& tie, std::size_t from, std::size_t to) const {
    return rental_->departures()[tie.number] + rental_->sending_time(tie, from, to);
  }

  Rental* rental_;
  std::vector<double> ends_;
  std::vector<Traffic> traffic_;
};

}  // namespace weft
