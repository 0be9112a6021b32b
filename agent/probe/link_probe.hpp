#pragma once

#include "runtime/wire/sockets.hpp"

namespace weft::agent {

/// Measures the link to another agent over the same encrypted transport that weft itself uses.
wire::LinkMeasured measure_link(wire::Transport& transport, const wire::MeasureLink& order);

/// Answers the probes of the agents that are measuring their links to this one.
void answer_link_probes(wire::Listener& listener);

}  // namespace weft::agent
