#pragma once

#include "slurm/sizing/node_choice.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Weighs a few allocations of the candidates by their makespan and their wait. Its arguments must outlive
/// it.
class Chooser {
 public:
  /// Throws an InputError if the limits allow no job for the workflow.
  Chooser(const Workflow& workflow, const Candidates& candidates, const Request& request,
          const PlanOptions& options, const WillRun& will_run);

  /// The choice has no wait if Slurm was not asked, or would refuse every option.
  NodeChoice choose() const;
  /// Gives the job that would end soonest if nothing had to wait. It has no prediction yet.
  NodeChoice first_choice() const;
  NodeChoice predicted(const AllocationOption& option) const;
  /// Says whether the workflow should do without more nodes, if those take this long to start.
  bool needs_no_more(Seconds to_start) const;
  const SizingProblem& problem() const { return problem_; }

 private:
  AllocationOption ideal() const;
  NodeChoice fastest() const;
  NodeChoice as_planned() const;
  NodeChoice within_objectives() const;
  NodeChoice soonest(std::vector<AllocationOption> options) const;
  NodeChoice with_wait(NodeChoice choice) const;
  NodeChoice unpredicted(const AllocationOption& option) const;

  bool slurm_picks_nodes() const;
  bool is_busy(const Node& node) const { return candidates_->busy.contains(node.name); }
  bool is_free_now(const AllocationOption& option) const;
  std::optional<AllocationOption> try_among(const Platform& nodes, bool whole) const;
  std::optional<AllocationOption> of_free_nodes() const;
  std::optional<AllocationOption> of_free_parts() const;
  std::optional<AllocationOption> of_fastest_kind(const AllocationOption& best) const;
  AllocationOption for_waiting(const AllocationOption& option) const;
  AllocationOption with_pin_if_allowed(AllocationOption option) const;

  const Candidates* candidates_;
  const Request* request_;
  const PlanOptions* options_;
  const WillRun* will_run_;
  SizingProblem problem_;
  std::size_t most_nodes_;
};

}  // namespace weft::slurm
