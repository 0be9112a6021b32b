#pragma once

#include "slurm/sizing/candidates.hpp"
#include "weft/search/planner.hpp"

namespace weft::slurm {

/// A workflow that needs an allocation, with the nodes and the request that it must be chosen from. These
/// must outlive it. Its plans are quick ones, with no search.
class SizingProblem {
 public:
  SizingProblem(const Workflow& workflow, const Candidates& candidates, const Request& request,
                const std::string& algorithm);

  const Workflow& workflow() const { return *workflow_; }
  const Candidates& candidates() const { return *candidates_; }
  const Request& request() const { return *request_; }
  /// Gives one step for each different need, the largest first.
  const std::vector<const Step*>& demands() const { return demands_; }
  std::size_t fewest_nodes() const { return fewest_nodes_; }

  /// Gives the most of each resource that any task needs on one node.
  const Resources& largest_need() const { return largest_need_; }
  /// Says whether the job takes only a small share, because its predicted work is mostly guessed, and the
  /// user did not size it.
  bool is_modest() const { return is_modest_; }
  /// Gives the most cores that the job may take of each node.
  int most_cores() const { return most_cores_; }

  /// Throws an InputError that names the limit, if a task or the user's time limit can never start.
  void require_limits_allow_tasks() const;
  bool can_run_every_task(const Node& node) const;
  Plan quick_plan(const Platform& nodes) const { return make_plan(Costs(*workflow_, nodes), quickly_); }

  struct QuickPlanCost {
    Score score;
    /// The preferred schedule frees nodes early, to save money.
    bool releases_early = false;
  };
  /// Scores the schedule on these nodes that the request's objectives prefer.
  QuickPlanCost quick_plan_cost(const Platform& nodes) const;

 private:
  const Workflow* workflow_;
  const Candidates* candidates_;
  const Request* request_;
  PlanOptions quickly_;
  std::vector<const Step*> demands_;
  std::size_t fewest_nodes_;
  Resources largest_need_;
  bool is_modest_;
  int most_cores_;
};

}  // namespace weft::slurm
