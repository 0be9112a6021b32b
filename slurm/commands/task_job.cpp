#include "slurm/commands/task_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_resources.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/model/costs.hpp"

namespace weft::slurm {
namespace {

void add_resources(const Step& step, os::Arguments& flags) {
  std::string gpu = "gpu";
  std::vector<std::string> gres;
  std::vector<std::string> licences;
  for (const ResourceNeed& need : step.rules().resources) {
    if (need.is_gpu_type()) {
      gpu = need.name;
    } else if (is_generic_resource(need.name) || find_licence(need.name) != nullptr) {
      (is_generic_resource(need.name) ? gres : licences)
          .push_back(fmt::format("{}:{}", need.name, need.count));
    }
  }
  if (step.needs.gpus > 0) gres.push_back(fmt::format("{}:{}", gpu, step.needs.gpus));
  if (!gres.empty()) flags.push_back(fmt::format("--gres={}", fmt::join(gres, ",")));
  if (!licences.empty()) flags.push_back(fmt::format("--licenses={}", fmt::join(licences, ",")));
}

void add_size(const TaskJob& job, os::Arguments& flags) {
  const Step& step = *job.step;
  const int ranks = step.batch ? step.batch->ranks : step.nodes;
  const int per_node = (ranks + step.nodes - 1) / step.nodes;
  flags.insert(flags.end(), {fmt::format("--nodes={}", step.nodes), fmt::format("--ntasks={}", ranks),
                             fmt::format("--cpus-per-task={}", std::max(step.needs.cores / per_node, 1))});
  if (step.batch && step.batch->shape.overcommits) flags.emplace_back("--overcommit");
  if (ranks % step.nodes == 0) flags.push_back(fmt::format("--ntasks-per-node={}", per_node));
  if (job.memory.count > 0) flags.push_back(fmt::format("--mem={}M", ((job.memory.count - 1) >> 20U) + 1));
  add_resources(step, flags);
  if (job.time_limit) flags.push_back(fmt::format("--time={:.0f}", std::ceil(job.time_limit->count() / 60)));
}

}  // namespace

bool TaskJob::places_itself() const {
  return step->batch && std::ranges::any_of(step->batch->job_flags, [](const std::string& flag) {
           return flag.starts_with("--nodelist") || flag.starts_with("--exclude") ||
                  flag.starts_with("--reservation");
         });
}

os::Arguments TaskJob::flags(const sbatch::CommandLine& of_workflow) const {
  os::Arguments all = flags_of_further_job(name, log, of_workflow);
  if (const auto& named = step->partitions().empty() ? partitions : step->partitions(); !named.empty())
    all.push_back(fmt::format("--partition={}", fmt::join(named, ",")));
  if (const std::string wanted = constraint_with(step->constraint, of_workflow); !wanted.empty())
    all.push_back("--constraint=" + wanted);
  if (step->batch) std::ranges::copy(step->batch->job_flags, std::back_inserter(all));
  add_size(*this, all);
  if (!nodes.empty()) {
    all.push_back(fmt::format("--comment={}{}", sbatch::kTaskCommentPrefix, fmt::join(nodes, ",")));
    // job_submit pins no job in a reservation.
    if (!has_job_submit_plugin() || of_workflow.find("reservation"))
      all.push_back(fmt::format("--nodelist={}", fmt::join(nodes, ",")));
  }
  all.push_back(wrap_flag(command));
  return all;
}

Seconds time_until_room_on(const std::string& node) {
  const std::vector<std::string> times = split(
      os::capture({"squeue", "--all", "--noheader", "--states=RUNNING", "--nodelist=" + node, "--format=%L"})
          .output,
      '\n');
  Seconds least = times.empty() ? Seconds{0} : kNever;
  for (const std::string& time : times) {
    if (time != "UNLIMITED")
      least =
          sooner(least, (time.find(':') == std::string::npos ? std::nullopt : formats::parse_time_limit(time))
                            .value_or(Seconds{0}));
  }
  return least;
}

}  // namespace weft::slurm
