#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// The nodes worth trying: those in use, and of each set of identical idle ones only the first, which would
/// win their tie anyway.
class OpenNodes {
 public:
  struct Entry {
    NodeId node;
    std::uint32_t kind;
    ZoneId zone;
  };

  explicit OpenNodes(const Costs& costs);

  /// In the platform's order.
  const std::vector<Entry>& all() const { return open_; }
  /// Opens the node's next twin. A node once opened stays open.
  void use(NodeId node) {
    if (next_twin_[node] != kNoTwin) open(std::exchange(next_twin_[node], kNoTwin));
  }
  /// Undoes the first `use` of the node, which opened this twin.
  void close_twin(NodeId node, NodeId twin);
  std::optional<NodeId> unopened_twin(NodeId node) const {
    return next_twin_[node] == kNoTwin ? std::nullopt : std::optional(next_twin_[node]);
  }

 private:
  /// The first node follows no other.
  static constexpr NodeId kNoTwin{0};

  void open(NodeId node);

  const Costs* costs_;
  std::vector<Entry> open_;
  PerNode<NodeId> next_twin_;
};

}  // namespace weft
