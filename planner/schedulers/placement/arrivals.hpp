#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// The data-ready time of a task on the nodes of one network zone. It is the same on all of them except the
/// node that sends the latest input, so two times are enough.
struct Arrival {
  Seconds elsewhere{0};
  Seconds on_sender{0};
  NodeId sender{};

  /// The arrival of the data on one edge, whose parent runs in the given slot.
  static Arrival from(const Slot& parent, const Edge& edge, std::size_t zone, const Costs& costs) {
    return {parent.end + costs.network().wires_from(parent.node)[zone].time_for(costs.moved(edge)),
            parent.end, parent.node};
  }

  Seconds on(NodeId node) const { return node == sender ? on_sender : elsewhere; }

  /// Adds one more input to wait for, or all the inputs of a join.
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

/// One Arrival for each network zone.
using Arrivals = std::span<Arrival>;

}  // namespace weft
