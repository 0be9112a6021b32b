#include "weft/cluster/batch_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "weft/sbatch/protocol.hpp"

namespace weft::slurm {
namespace {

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

BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request) {
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  const std::string list = fmt::format("{}", fmt::join(names, ","));
  const bool pins = request.unfollowed_flag.empty() && request.required_nodes.empty();

  std::vector<std::string> directives{"--job-name=" + job.name, "--no-kill"};
  if (!request.total_cores && request.required_nodes.empty())
    directives.push_back(fmt::format("--nodes={}", names.size()));
  std::ranges::copy(choice.size_flags, std::back_inserter(directives));

  BatchJob batch;
  const auto control = [&](std::string_view name, const std::string& value) {
    batch.control_variables.push_back(fmt::format("{}={}", name, value));
  };
  if (job.plugin_pins) {
    control(sbatch::kPredictionVariable, job.prediction);
    control(sbatch::kPartitionVariable, choice.partition.name);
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
