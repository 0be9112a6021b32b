#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/status/run_status.hpp"

// Writes and reads the records about nodes, and about the files that move between them.
namespace weft::journal {

/// The pid is that of the node's agent.
Record node_record(NodeId node, NodeState state, const std::string& why, int pid);
void apply_node_change(const NodeChanged& change, RunStatus& status);

Record transfer_record(const std::string& path, NodeId from, NodeId to, Bytes size, Seconds duration);
void apply_transfer(const Transferred& transfer, RunStatus& status);

}  // namespace weft::journal
