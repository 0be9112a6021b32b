#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/candidates.hpp"

// These functions turn a share of each node into sbatch's flags.
namespace weft::slurm {

/// The coordinator and the agents need about this much.
inline constexpr Bytes kOwnMemory = Bytes::mebibytes(200);

/// Gives what the job gets of a node if weft asks for `share`. The user's own flags decide what they cover.
Resources part_of(const Node& node, const Resources& share, const Request& request);

/// Makes the job that asks for the same share of each of these nodes.
AllocationOption job_of_equal_shares(const Candidates& candidates, const Request& request, Platform nodes,
                                     const Resources& share);

/// Makes the job that takes these nodes whole, with as much of their memory as the site allows.
AllocationOption job_of_whole_nodes(const Candidates& candidates, const Request& request, Platform nodes,
                                    int gpus_in_use);

/// Gives the --mem flag for that much memory on each node.
std::string memory_flag(Bytes memory);

}  // namespace weft::slurm
