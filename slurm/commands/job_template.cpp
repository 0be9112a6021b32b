#include "slurm/commands/job_template.hpp"

#include <chrono>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "slurm/commands/further_jobs.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::slurm {
namespace {

constexpr Seconds kToStartAgents{7};

Seconds time_to_end(Seconds limit) { return Seconds{8} + sooner(limit / 50, Seconds{120}); }

}  // namespace

Seconds JobTemplate::usable_time(Seconds limit) { return usable_time(limit, limit - kToStartAgents); }

Seconds JobTemplate::usable_time(Seconds limit, Seconds left) { return left - time_to_end(limit); }

Seconds JobTemplate::limit_for(Seconds length) const {
  return sooner(std::chrono::ceil<std::chrono::minutes>(length + kToStartAgents + time_to_end(length)),
                most_time);
}

os::Arguments JobTemplate::flags(int nodes, const Resources& each, Seconds length,
                                 const sbatch::CommandLine& of_workflow) const {
  os::Arguments all{fmt::format("--nodes={}", nodes), "--ntasks-per-node=1",
                    fmt::format("--cpus-per-task={}", each.cores),
                    fmt::format("--time={:.0f}", limit_for(length).count() / 60)};
  if (each.memory != kUnlimitedMemory)
    all.push_back(fmt::format("--mem={}M", ((each.memory.count - 1) >> 20U) + 1));
  if (each.gpus > 0) all.push_back(fmt::format("--gres=gpu:{}", each.gpus));
  if (!partition.empty()) all.push_back("--partition=" + partition);
  if (!excluded.empty()) all.push_back("--exclude=" + compress_hostlist(excluded));
  if (const std::string wanted = constraint_with({features}, of_workflow); !wanted.empty())
    all.push_back("--constraint=" + wanted);
  return all;
}

std::variant<Seconds, std::string> JobTemplate::forecast(int nodes, const Resources& each, Seconds length,
                                                         const sbatch::CommandLine& of_workflow) const {
  os::Arguments all = flags_of_further_job("weft", "/dev/null", of_workflow);
  std::ranges::move(flags(nodes, each, length, of_workflow), std::back_inserter(all));
  all.insert(all.end(), {"--test-only", wrap_flag({"true"})});
  const std::string answer = run_sbatch_with(std::move(all), {"SLURM_TIME_FORMAT=%s"}).errors;
  if (const auto forecast = forecast_in(answer)) return forecast->wait;
  if (is_refusal_for_now(answer)) return std::chrono::minutes(1);
  return fmt::to_string(fmt::join(split(answer, '\n'), "; "));
}

}  // namespace weft::slurm
