#pragma once

#include "runtime/coordinator/drivers/drivers.hpp"
#include "runtime/coordinator/run_context.hpp"
#include "runtime/coordinator/start_orders.hpp"

namespace weft {

/// Adds tasks to the running workflow, from the globs, tables and sub-workflows that its tasks have read, and
/// from the jobs that its drivers have submitted. Each growth takes a pass over the whole workflow, so what
/// tasks read is gathered and added in batches.
class Expander {
 public:
  Expander(RunContext& run, StartOrders& start_orders, Drivers& drivers)
      : run_(&run), start_orders_(&start_orders), drivers_(&drivers) {}

  void add(TaskId task, ExpansionInput input) { waiting_.push_back({task, std::move(input)}); }
  bool has_waiting() const { return !waiting_.empty() || drivers_->has_growth(); }
  Seconds next_growth() const;
  /// Forgets what tasks have read that have ended since, and says whether there were any.
  bool drop_ended();
  bool is_due() const;
  /// It must be due, and no replan may be under way.
  void grow();

 private:
  struct Waiting {
    TaskId task;
    ExpansionInput input;
  };

  std::vector<ExpansionRequest> take_batch();
  /// Gives each task of the batch with how it ends.
  std::vector<std::pair<TaskId, Outcome>> record_refusals(const Splicing& splicing);

  RunContext* run_;
  StartOrders* start_orders_;
  Drivers* drivers_;
  std::vector<Waiting> waiting_;
  Seconds last_growth_ = -kNever;
  /// The engine's costs, once the workflow has grown.
  std::unique_ptr<Costs> costs_;
};

}  // namespace weft
