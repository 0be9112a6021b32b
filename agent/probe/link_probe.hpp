#pragma once

#include "runtime/wire/sockets.hpp"

namespace weft {

/// Measures the link to another agent over the same encrypted transport that weft itself uses.
wire::LinkMeasured measure_link(wire::Transport& transport, const wire::MeasureLink& order);

/// The other agent's part.
void answer_link_probes(wire::Listener& listener);

}  // namespace weft
