#include "slurm/sizing/batch_job.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "base/hostlist.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/sizing/job_size.hpp"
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

std::optional<Forecast> test_only(const BatchJob& job, const Request& request) {
  const os::Fd script = os::memory_file(job.script);
  os::Arguments command = successor_flags(request.flags, {});
  std::erase(command, "--quiet");
  command.insert(command.begin(), {"sbatch", "--test-only"});
  if (const auto begin = request.flags.find("begin")) command.push_back("--begin=" + *begin);
  command.insert(command.end(), job.overrides.begin(), job.overrides.end());
  command.push_back(fmt::format("/proc/{}/fd/{}", getpid(), script.get()));
  std::vector<std::string> environment = environment_outside_job();
  environment.emplace_back("SLURM_TIME_FORMAT=%s");
  return forecast_in(os::capture(command, {.environment = &environment}).errors);
}

bool may_be_routed(const Request& request) {
  const auto has_plugin_of_site = [](const char* key) {
    return std::ranges::any_of(split(setting(key), ','), [](const std::string& plugin) {
      return plugin != "(null)" && !plugin.ends_with("weft");
    });
  };
  return has_plugin_of_site("JobSubmitPlugins") || has_plugin_of_site("CliFilterPlugins") ||
         !request.reservation.empty() || Partition::read_all().empty();
}

}  // namespace

BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request) {
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  const Pin pin = choice.is_pinned ? choice.pin.value_or(Pin{names}) : Pin{.excluded = choice.unwanted};
  const std::string list = fmt::format("{}", fmt::join(pin.named, ","));
  const bool pins = !pin.named.empty();

  std::vector<std::string> directives{"--job-name=" + job.name, "--no-kill"};
  for (const std::string& flag : job.flags) directives.push_back(shell_quote(flag));
  if (!request.total_cores && request.required_nodes.empty())
    directives.push_back(fmt::format("--nodes={}", names.size()));
  std::ranges::copy(choice.size_flags, std::back_inserter(directives));
  request.resources.add_to_flags(choice.platform, directives);

  if (!choice.leaves_partition_to_site && !choice.partition.name.empty())
    directives.push_back("--partition=" + choice.partition.name);
  std::set<std::string> excluded = choice.avoided;
  excluded.insert(pin.excluded.begin(), pin.excluded.end());
  if (!excluded.empty())
    directives.push_back("--exclude=" + compress_hostlist({excluded.begin(), excluded.end()}));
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

std::optional<Forecast> forecast_for(const NodeChoice& choice, const Request& request) {
  return test_only(make_batch_job({.name = "weft", .command = {"true"}}, choice, request), request);
}

std::string routed_partition(const Request& request, const Resources& need) {
  if (!may_be_routed(request)) return {};
  static std::map<std::pair<os::Arguments, Resources>, std::string> known;
  const auto [entry, is_new] = known.try_emplace({successor_flags(request.flags, {}), need});
  if (!is_new) return entry->second;
  std::vector<std::string> size;
  if (request.leaves_cores()) size.push_back(fmt::format("--cpus-per-task={}", need.cores));
  if (request.leaves_memory()) size.push_back(memory_flag(std::max(need.memory, kOwnMemory)));
  if (!request.names_gpus && need.gpus > 0) size.push_back(fmt::format("--gres=gpu:{}", need.gpus));
  // The policy may demand a time limit.
  for (const std::string_view time : {"", "--time=1-0", "--time=10"}) {
    std::vector<std::string> directives = size;
    if (!time.empty()) directives.emplace_back(time);
    if (const auto forecast = test_only({script_with(directives, {.command = {"true"}})}, request))
      return entry->second = forecast->partition;
  }
  return {};
}

}  // namespace weft::slurm
