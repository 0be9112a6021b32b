#pragma once

#include "slurm/sizing/candidates.hpp"
#include "weft/search/planner.hpp"

namespace weft::slurm {

/// Without --nodes, a job takes no more than this.
inline constexpr std::size_t kDefaultMaxNodes = 16;

/// One way to ask Slurm for a workflow's nodes.
struct AllocationOption {
  /// What the job would get.
  Platform platform;
  /// For that much of each node, where the user did not say.
  std::vector<std::string> size_flags;
  /// Unless it is pinned, the job takes any nodes but these.
  bool is_pinned = true;
  std::vector<std::string> unwanted;
  Seconds makespan{0};
};

/// Makes offers for one workflow. All that it is given must outlive it.
class AllocationOptions {
 public:
  AllocationOptions(const Workflow& workflow, const Candidates& candidates, const Request& request,
                    const std::string& algorithm);

  /// The best of these nodes, less any that barely helps, and no more of each than the plan uses. Unless they
  /// may be taken `whole`, each gives the same. Throws an InputError if they cannot run the workflow.
  AllocationOption best_of(Platform nodes, bool whole, std::size_t most_nodes) const;
  /// The same for any nodes as good, with the worst that it could then get. It stays pinned if Slurm might
  /// give it nodes that cannot run the workflow.
  AllocationOption by_kind(AllocationOption option) const;
  /// Those of these nodes' offers that no other beats in both time and cost, by quick plans, as the request's
  /// terms prefer them.
  std::vector<AllocationOption> pareto_options(const Platform& nodes, std::size_t most_nodes,
                                               std::size_t most_options) const;
  /// It can run every task.
  bool is_universal(const Node& node) const;

 private:
  using NodeIds = std::vector<NodeId>;
  struct QuickPlanCost {
    Score score;
    bool has_cheap_tail = false;
  };

  /// Of the layout on these nodes that the request's terms prefer.
  QuickPlanCost quick_plan_cost(const Platform& nodes) const;
  NodeIds indispensable(const Platform& nodes, const NodeIds& ranked) const;
  /// The most cores to take of each node: all, and fewer where that costs less.
  std::vector<int> core_limits(const Platform& nodes) const;
  Platform cut_to(Platform nodes, int cores) const;
  Platform without_idlers(const Platform& nodes) const;
  void cut_to_size(AllocationOption& option, const Plan& plan, bool whole) const;
  Plan quick_plan(const Platform& nodes) const { return make_plan(Costs(*workflow_, nodes), quickly_); }

  const Workflow* workflow_;
  const Candidates* candidates_;
  const Request* request_;
  PlanOptions quickly_;
  /// One for each different need, the largest first.
  std::vector<const Step*> demands_;
  std::size_t fewest_nodes_;
};

}  // namespace weft::slurm
