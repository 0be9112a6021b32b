#pragma once

#include <vector>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Groups a platform's nodes into kinds that no task of the workflow can tell apart, so that the cost tables
/// need only one column for each kind.
class NodeKinds {
 public:
  NodeKinds(const Workflow& workflow, const Platform& platform, const PerNode<double>& slowdowns = {});

  std::size_t size() const { return examples_.size(); }
  /// Gives the index of the node's kind.
  std::uint32_t of(NodeId node) const { return kinds_[node]; }

  // These are indexed by kind.
  const std::vector<NodeId>& examples() const { return examples_; }
  const std::vector<double>& speeds() const { return speeds_; }
  const std::vector<double>& node_counts() const { return node_counts_; }

 private:
  PerNode<std::uint32_t> kinds_;
  std::vector<NodeId> examples_;
  std::vector<double> speeds_;
  std::vector<double> node_counts_;
};

}  // namespace weft
