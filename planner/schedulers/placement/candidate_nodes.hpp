#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// The nodes that are worth trying for a task: those in use, and the first of each set of identical idle
/// nodes. The other idle nodes ("twins") would give the same finish time and lose the tie.
class CandidateNodes {
 public:
  struct Entry {
    NodeId node;
    std::uint32_t kind;
    ZoneId zone;
  };

  explicit CandidateNodes(const Costs& costs);

  /// The entries are in the platform's order.
  const std::vector<Entry>& all() const { return entries_; }
  /// Notes that the node is in use, which makes its next twin a candidate.
  void use(NodeId node) {
    if (next_twin_[node] != kNoTwin) add(std::exchange(next_twin_[node], kNoTwin));
  }
  /// Undoes the first `use` of the node, which added this twin.
  void remove_twin(NodeId node, NodeId twin);
  std::optional<NodeId> next_twin(NodeId node) const {
    return next_twin_[node] == kNoTwin ? std::nullopt : std::optional(next_twin_[node]);
  }

 private:
  /// Node 0 is never the next twin of another, so its id can mean "none".
  static constexpr NodeId kNoTwin{0};

  void add(NodeId node);

  const Costs* costs_;
  std::vector<Entry> entries_;
  PerNode<NodeId> next_twin_;
};

}  // namespace weft
