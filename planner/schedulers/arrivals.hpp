#pragma once

#include <array>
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

  Seconds on(NodeId node) const { return std::array{elsewhere, on_sender}[node == sender ? 1 : 0]; }

  /// Adds an input.
  void await(const Arrival& input) {
    if (input.sender == sender) {
      on_sender = later(on_sender, input.on_sender);
    } else if (input.elsewhere > elsewhere) {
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

/// Adds what the edge's parent sends from its slot.
inline void await_parent(Arrivals arrivals, const Edge& edge, const Slot& parent, const Costs& costs) {
  const Wire* wires = costs.network().wires_from(parent.node);
  for (std::size_t zone = 0; zone < arrivals.size(); ++zone) {
    arrivals[zone].await({parent.end + wires[zone].time_for(costs.moved(edge)), parent.end, parent.node});
  }
}

/// Adds all that a join waits for.
inline void await_join(Arrivals arrivals, std::span<const Arrival> join) {
  for (std::size_t zone = 0; zone < arrivals.size(); ++zone) arrivals[zone].await(join[zone]);
}

}  // namespace weft
