#include "app/planning/plan_target.hpp"

#include "app/planning/job_planning.hpp"
#include "app/sites/site.hpp"
#include "app/workflow/input_files.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

namespace {

/// Empty where a job's nodes are yet to be chosen.
std::optional<PlanTarget> nodes_at_hand() {
  if (!slurm::Allocation::around_us() && slurm::is_configured()) return std::nullopt;
  const auto site = choose_site({}, "");
  return PlanTarget{site->platform(), site->description(), site->caveat()};
}

PlanTarget nodes_of_job(const Workflow& workflow, const std::string& algorithm,
                        const Objectives& objectives) {
  RunOptions no_search;
  no_search.algorithm = algorithm;
  no_search.evaluations = "0";
  slurm::Request request;
  request.objectives = objectives;
  slurm::NodeChoice choice = plan_job(workflow, no_search, request, {});
  return {std::move(choice.platform), "partition " + choice.partition.name, std::move(choice.unmeasured)};
}

PlanTarget priced(PlanTarget target) {
  if (target.caveat.empty()) target.caveat = price_caveat(target.platform);
  price_by_core_hours_if_free(target.platform);
  return target;
}

}  // namespace

PlanTarget plan_target(const std::string& platform_file, const Workflow& workflow,
                       const std::string& algorithm, const Objectives& objectives, bool takes_clouds) {
  auto target = platform_file.empty() ? nodes_at_hand() : PlanTarget{.name = platform_file};
  if (target && !platform_file.empty())
    target->platform = takes_clouds ? load_platform(platform_file) : load_nodes(platform_file);
  if (!target) return nodes_of_job(workflow, algorithm, objectives);
  return objectives.any() ? priced(*target) : *target;
}

PlanTarget all_nodes_to_choose_from(const std::string& platform_file, const std::string& partition,
                                    const Workflow& workflow) {
  if (!platform_file.empty() && !partition.empty())
    throw InputError("--platform and --partition exclude each other");
  if (!platform_file.empty()) return priced({load_platform(platform_file), platform_file, ""});
  if (const auto target = partition.empty() ? nodes_at_hand() : std::nullopt) return priced(*target);
  if (partition.find(',') != std::string::npos) throw InputError("--partition: a front is of one partition");
  slurm::Request request;
  if (!partition.empty()) request.partitions = {partition};
  JobsPlatform found = platform_for_jobs(workflow, {}, request);
  return {std::move(found.platform), "partition " + found.own_partitions.front(), found.unmeasured};
}

}  // namespace weft::cli
