#pragma once

#include "base/os/fd.hpp"
#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"

// The run's key reaches agents through a pipe, so that it is in no file, argument or environment.
namespace weft::wire {

void write_bootstrap(int descriptor, const Bootstrap& bootstrap);
/// Leaves the descriptor open, because its closing tells the agent that the coordinator has gone.
Bootstrap read_bootstrap(int descriptor);
inline Timing timing_of(const Bootstrap& bootstrap) { return {Timeout(bootstrap.node_timeout_seconds())}; }

/// Tells the agents that the coordinator is done, and not dead.
void send_shutdown(os::Fd pipe);
/// Returns false if the pipe closed without `send_shutdown`. The descriptor must be readable.
bool reads_shutdown(int descriptor);

}  // namespace weft::wire
