#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// When a task's inputs would all be on each node of one zone. Only the node that sends the latest input can
/// have them sooner than the rest, so two times say it all.
struct Arrival {
  Seconds elsewhere{0};
  Seconds on_sender{0};
  NodeId sender{};

  /// Of what the edge's parent sends from its slot.
  static Arrival from(const Slot& parent, const Edge& edge, std::size_t zone, const Costs& costs) {
    return {parent.end + costs.network().wires_from(parent.node)[zone].time_for(costs.moved(edge)),
            parent.end, parent.node};
  }

  Seconds on(NodeId node) const { return node == sender ? on_sender : elsewhere; }

  /// Adds an input, or all those of a join.
  void await(const Arrival& input) {
    if (input.sender == sender) {
      on_sender = later(on_sender, input.on_sender);
    } else if (input.elsewhere.count() > elsewhere.count()) {
      on_sender = later(elsewhere, input.on_sender);
      sender = input.sender;
    } else {
      on_sender = later(on_sender, input.elsewhere);
    }
    elsewhere = later(elsewhere, input.elsewhere);
  }
};

/// By the zone's index.
using Arrivals = std::span<Arrival>;

}  // namespace weft
