#include "weft/cluster/batch_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "weft/sbatch/protocol.hpp"

namespace weft::slurm {
namespace {

/// On parts of nodes, the job needs room for its largest task on each core that it has.
std::optional<std::string> memory_directive(const JobDescription& job, const Platform& nodes,
                                            const Request& request) {
  if (request.names_memory()) return std::nullopt;
  if (request.takes_whole_nodes()) return "--mem=0";
  if (job.largest_task_memory.count == 0) return std::nullopt;
  const std::int64_t mebibyte = Bytes::mebibytes(1).count;
  const std::int64_t largest = (job.largest_task_memory.count + mebibyte - 1) / mebibyte;
  std::int64_t wanted = largest * request.cores_per_node.value_or(1);
  for (const Node& node : nodes.nodes) wanted = std::min(wanted, node.capacity.memory.count / mebibyte);
  return wanted < largest ? "--mem=0" : fmt::format("--mem={}M", wanted);
}

std::string script_with(const std::vector<std::string>& directives, const JobDescription& job) {
  std::string script = "#!/bin/bash\n";
  for (const std::string& directive : directives) script += "#SBATCH " + directive + "\n";
  // Else an sbatch or srun inside a task would inherit --dag and the pin.
  script +=
      "unset \"${!SLURM_SPANK__SLURM_SPANK_OPTION_weft_@}\" \"${!_SLURM_SPANK_OPTION_weft_@}\" "
      "\"${!SLURM_SPANK_WEFT_@}\"\n";
  for (const auto& [name, value] : job.variables)
    script += fmt::format("export {}={}\n", name, os::shell_quote(value));
  script += "exec";
  for (const std::string& word : job.command) script += " " + os::shell_quote(word);
  return script + "\n";
}

}  // namespace

BatchJob make_batch_job(const JobDescription& job, const Platform& nodes, const Request& request) {
  std::vector<std::string> names;
  for (const Node& node : nodes.nodes) names.push_back(node.name);
  const std::string list = fmt::format("{}", fmt::join(names, ","));
  const bool pins = request.unfollowed_flag.empty() && request.required_nodes.empty();

  // A requeued job would find its run already started.
  std::vector<std::string> directives{"--job-name=" + job.name, "--no-requeue"};
  if (!request.total_cores && request.required_nodes.empty())
    directives.push_back(fmt::format("--nodes={}", names.size()));
  if (request.takes_whole_nodes()) directives.emplace_back("--exclusive");
  if (const auto memory = memory_directive(job, nodes, request)) directives.push_back(*memory);

  BatchJob batch;
  const auto control = [&](std::string_view name, const std::string& value) {
    batch.control_variables.push_back(fmt::format("{}={}", name, value));
  };
  if (job.plugin_pins) {
    control(sbatch::kPredictionVariable, job.prediction);
    control(sbatch::kPartitionVariable, job.partition);
    control(sbatch::kConstraintVariable, request.constraint);
    if (pins) control(sbatch::kNodesVariable, list);
  } else {
    directives.push_back(fmt::format("--comment=\"{}{}\"", sbatch::kCommentPrefix, job.prediction));
    if (pins) directives.push_back("--nodelist=" + list);
  }
  batch.script = script_with(directives, job);
  return batch;
}

}  // namespace weft::slurm
