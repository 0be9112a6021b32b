#include "weft/cli/job_planning.hpp"

#include "weft/cli/input_files.hpp"
#include "weft/cli/known_speeds.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/model/input_error.hpp"

namespace weft::cli {
namespace {

slurm::NodeChoice plan_among(slurm::Candidates candidates, const Workflow& workflow,
                             const RunOptions& options, const slurm::Request& request) {
  std::string unmeasured;
  if (options.platform.empty()) {
    unmeasured = recall_speeds(slurm::setting("ClusterName"), candidates.platform);
  } else {
    candidates.platform =
        as_stated(candidates.platform, load_platform(options.platform), MissingNodes::leave_out);
  }
  slurm::NodeChoice choice = choose_nodes(workflow, candidates, request, options.planning());
  choice.unmeasured = std::move(unmeasured);
  return choice;
}

}  // namespace

slurm::NodeChoice plan_job(const Workflow& workflow, const RunOptions& options,
                           const slurm::Request& request) {
  const std::vector<slurm::NodeRecord> records = slurm::read_node_records();
  for (std::size_t index = 0;; ++index) {
    const slurm::Partition partition =
        slurm::Partition::read(request.partitions.empty() ? "" : request.partitions[index]);
    try {
      return plan_among({records, partition, request}, workflow, options, request);
    } catch (const InputError&) {
      if (index + 1 >= request.partitions.size()) throw;
    }
  }
}

}  // namespace weft::cli
