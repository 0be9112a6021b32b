#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/workflow/counted_resource.hpp"

namespace weft::slurm {

/// What a running job has on its nodes, by the job's own record.
struct JobGrant {
  /// Reads `scontrol show job`. Without --details, no node has GPUs. `cpus` has the job's CPUs on each of
  /// `nodes`.
  static JobGrant parse(std::string_view record, const std::vector<std::string>& nodes,
                        const std::vector<int>& cpus);

  struct Share {
    int cpus = 1;
    /// This is empty if Slurm sets no limit.
    std::optional<Bytes> memory;
    int gpus = 0;
    Supplies supplies;
  };

  /// Gives the flags with which a step gets all the job's GPUs on each of its nodes, or none. Left to itself,
  /// a step gets none of those that came with a whole node, and may not start if the job asked for a total.
  std::vector<std::string> gpu_flags(bool with_gpus) const;
  /// Gives all the flags that a step needs for that on these nodes. Either all of them have GPUs, or none.
  std::vector<std::string> gpu_flags_for(const std::vector<std::string>& nodes) const;

  std::map<std::string, Share> shares;
  /// The job's constraint ensures that every node has these.
  std::vector<std::string> features;
  /// The job's other generic resources on each node, such as `nic:1`. A step that names any must name all.
  std::vector<std::string> other_gres;
};

}  // namespace weft::slurm
