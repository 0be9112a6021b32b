#pragma once

#include <optional>

#include "weft/model/resources.hpp"

namespace weft {

/// What a batch script asks for, in sbatch's terms. Zero means that it does not say.
struct JobShape {
  int ranks = 1;
  int fewest_nodes = 1;
  /// If no node holds its part of the job, the ranks may spread over this many.
  int most_nodes = 1;
  int cores_per_rank = 0;
  int cores_per_gpu = 0;
  int least_cores = 1;
  /// The ranks on a node share the cores of one.
  bool overcommits = false;
  int gpus = 0;
  int gpus_per_node = 0;
  int gpus_per_rank = 0;
  Bytes memory_per_node;
  Bytes memory_per_core;
  Bytes memory_per_gpu;
  /// This stands for --mem=0.
  bool takes_all_memory = false;

  int ranks_per_node(int nodes) const;
  /// Whether it asks for more than one core of one node.
  bool is_parallel() const { return fewest_nodes > 1 || needs_on(1).cores > 1 || needs_on(1).gpus > 0; }
  /// Every node is asked for what the node with the most ranks needs.
  Resources needs_on(int nodes) const;
};

}  // namespace weft
