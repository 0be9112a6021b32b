#pragma once

#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Gives nodes back to Slurm once the rest of the plan has no use for them.
class NodeRelease {
 public:
  /// Without an `own_node`, it gives none back. That node is kept, as a job cannot give up its batch host.
  NodeRelease(RunContext& run, std::optional<NodeId> own_node) : run_(&run), own_node_(own_node) {}

  void give_back_spare_nodes();
  bool was_given_back(NodeId node) const { return given_back_.contains(node); }

 private:
  static constexpr Seconds kBetweenLooks{5};

  RunContext* run_;
  std::optional<NodeId> own_node_;
  std::set<NodeId> given_back_;
  Seconds next_look_ = kBetweenLooks;
};

}  // namespace weft
