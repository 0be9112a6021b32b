#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "slurm/syntax/command_line.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::slurm {

/// The generic resources, licences and types of GPU that a workflow's job must ask Slurm for.
class WantedResources {
 public:
  WantedResources() = default;
  /// Throws an InputError if the user's own flags would replace weft's, and lack something.
  WantedResources(const Workflow& workflow, const sbatch::CommandLine& flags);

  /// Says whether some task needs a licence, or a generic resource other than GPUs.
  bool has_counted() const { return !wanted_.empty(); }
  /// A whole node comes with all its GPUs, of whatever types.
  bool rules_out_whole_nodes() const { return gpu_types_.size() == 1; }
  /// Gives the node as the job could have it.
  Node offered_by(Node node) const;
  /// A job gets the same generic resources on each node. Names one that this node has too little of, if any.
  std::string lacking_on(const Node& node) const;
  /// Says which generic resources every node of the job must have. It is empty if there are none.
  std::string advice() const;
  /// Adds them to the flags of a job on these nodes, as much of each as its tasks could use at once.
  void add_to_flags(const Platform& nodes, std::vector<std::string>& flags) const;

 private:
  struct Wanted {
    bool is_licence = false;
    /// The most that one task needs, and that all need together.
    std::int64_t largest = 0;
    std::int64_t sum = 0;
    int fewest_cores = std::numeric_limits<int>::max();
    /// What the user's own flag gives.
    std::optional<std::int64_t> given;
  };

  void add(const ResourceNeed& need, const Step& step, std::int64_t tasks);
  static std::int64_t amount_of(const std::string& name, const Wanted& wanted, const Platform& nodes);

  std::map<std::string, Wanted> wanted_;
  std::set<std::string> gpu_types_;
};

}  // namespace weft::slurm
