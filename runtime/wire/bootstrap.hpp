#pragma once

#include <optional>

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

/// An agent that cannot go on says why on its standard output. Slurm carries that to the coordinator, even
/// where a firewall stops weft's own connections.
struct AgentFailure {
  std::string node;
  std::string why;
};
/// `why` starts with this if the agent could not connect.
inline constexpr std::string_view kCannotReachCoordinator = "cannot reach the coordinator at";

void write_agent_failure(int descriptor, const AgentFailure& failure);
/// Returns nothing for any other line, such as one from the site's task prolog.
std::optional<AgentFailure> parse_agent_failure(std::string_view line);

}  // namespace weft::wire
