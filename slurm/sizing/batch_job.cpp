#include "slurm/sizing/batch_job.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "slurm/commands/task_job.hpp"
#include "slurm/sizing/successor.hpp"
#include "slurm/syntax/protocol.hpp"

namespace weft::slurm {
namespace {

std::string script_with(const std::vector<std::string>& directives, const JobDescription& job) {
  std::string script = "#!/bin/bash\n";
  for (const std::string& directive : directives) script += "#SBATCH " + directive + "\n";
  // Else an sbatch or srun inside a task would inherit --dag and the pin.
  script +=
      "unset \"${!SLURM_SPANK__SLURM_SPANK_OPTION_weft_@}\" \"${!_SLURM_SPANK_OPTION_weft_@}\" "
      "\"${!SLURM_SPANK_WEFT_@}\" WEFT_JOB_ID WEFT_OWN_JOB_ID WEFT_JOB_FOLDERS\n";
  for (const auto& [name, value] : job.variables)
    script += fmt::format("export {}={}\n", name, shell_quote(value));
  script += "exec";
  for (const std::string& word : job.command) script += " " + shell_quote(word);
  return script + "\n";
}

}  // namespace

BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request) {
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  const Pin pin = choice.is_pinned ? choice.pin.value_or(Pin{names}) : Pin{.excluded = choice.unwanted};
  const std::string list = fmt::format("{}", fmt::join(pin.named, ","));
  const bool pins = !pin.named.empty();

  std::vector<std::string> directives{"--job-name=" + job.name, "--no-kill"};
  if (!request.total_cores && request.required_nodes.empty())
    directives.push_back(fmt::format("--nodes={}", names.size()));
  std::ranges::copy(choice.size_flags, std::back_inserter(directives));

  directives.push_back("--partition=" + choice.partition.name);
  if (!pin.excluded.empty()) directives.push_back("--exclude=" + compress_hostlist(pin.excluded));
  if (choice.time_limit) directives.push_back(fmt::format("--time={:.0f}", choice.time_limit->count() / 60));

  BatchJob batch;
  const auto control = [&](std::string_view name, const std::string& value) {
    batch.control_variables.push_back(fmt::format("{}={}", name, value));
  };
  if (request.picks_partition) batch.overrides.push_back("--partition=" + choice.partition.name);
  if (job.plugin_pins) {
    if (request.picks_partition) control(sbatch::kPickedPartitionVariable, choice.partition.name);
    control(sbatch::kPredictionVariable, job.prediction);
    control(sbatch::kTasksVariable, std::to_string(job.tasks));
    control(sbatch::kPartitionVariable, choice.partition.name);
    control(sbatch::kConstraintVariable, request.constraint);
    if (pins) control(sbatch::kNodesVariable, list);
  } else {
    directives.push_back(fmt::format("--comment=\"{}{}\"", sbatch::kCommentPrefix, job.prediction));
    if (pins) directives.push_back("--nodelist=" + list);
  }
  batch.script = script_with(directives, job);
  if (!pin.fallback.empty())
    batch.script += fmt::format("{}{}\n", Pin::kFallbackLine, fmt::join(pin.fallback, " "));
  return batch;
}

std::optional<Seconds> will_run(const NodeChoice& choice, const Request& request,
                                const os::Arguments& user_flags) {
  const BatchJob job = make_batch_job({.name = "weft", .command = {"true"}}, choice, request);
  const os::Fd script = os::memory_file(job.script);
  const sbatch::CommandLine line(user_flags);
  os::Arguments command = successor_flags(line, {});
  std::erase(command, "--quiet");
  if (const auto begin = line.find("begin")) command.push_back("--begin=" + *begin);
  command.insert(command.end(), job.overrides.begin(), job.overrides.end());
  command.push_back(fmt::format("/proc/{}/fd/{}", getpid(), script.get()));
  return wait_of(std::move(command));
}

}  // namespace weft::slurm
