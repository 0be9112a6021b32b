#include "app/planning/plan_target.hpp"

#include "app/planning/cluster_nodes.hpp"
#include "app/planning/job_planning.hpp"
#include "app/planning/objectives.hpp"
#include "app/sites/site_choice.hpp"
#include "app/workflow/input_files.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// Gives nothing on a login node, where a job's nodes have yet to be chosen.
std::optional<PlanTarget> nodes_at_hand(Observer& observer) {
  if (!slurm::Allocation::around_us() && slurm::is_configured()) return std::nullopt;
  const auto site = choose_site({}, {}, observer);
  return PlanTarget{site->platform(), site->description(), site->caveat()};
}

PlanTarget nodes_of_job(const Workflow& workflow, const PlanConfig& config, Observer& observer) {
  const RunConfig no_search{.search = {.algorithm = config.search.algorithm, .evaluations = 0}};
  slurm::Request request;
  request.objectives = config.objectives;
  if (!slurm::may_give_nodes_back()) request.billing_mode = BillingMode::whole_run;
  slurm::NodeChoice choice = plan_job(workflow, no_search, request, observer);
  return {std::move(choice.platform), "partition " + choice.partition.name, std::move(choice.unmeasured)};
}

PlanTarget priced(PlanTarget target) {
  if (target.caveat.empty()) target.caveat = price_caveat(target.platform);
  price_by_core_hours_if_free(target.platform);
  return target;
}

}  // namespace

PlanTarget plan_target(const Workflow& workflow, const PlanConfig& config, Clouds clouds,
                       Observer& observer) {
  const std::string& file = config.platform_file.native();
  auto target = file.empty() ? nodes_at_hand(observer) : PlanTarget{.name = file};
  if (!target) return nodes_of_job(workflow, config, observer);
  if (!file.empty())
    target->platform = clouds == Clouds::allow ? load_platform(file, observer) : load_nodes(file, observer);
  return config.objectives.any() ? priced(*target) : *target;
}

PlanTarget all_nodes_to_choose_from(const Workflow& workflow, const os::Path& platform_file,
                                    const std::string& partition, Observer& observer) {
  if (!platform_file.empty() && !partition.empty())
    throw InputError("--platform and --partition exclude each other");
  if (!platform_file.empty()) return priced({load_platform(platform_file, observer), platform_file, ""});
  if (const auto target = partition.empty() ? nodes_at_hand(observer) : std::nullopt) return priced(*target);
  if (partition.find(',') != std::string::npos) throw InputError("--partition: a front is of one partition");
  slurm::Request request;
  if (!partition.empty()) request.partitions = {partition};
  JobsPlatform found = platform_for_jobs(workflow, RunMode::jobs, {}, request, observer);
  return {std::move(found.platform), "partition " + found.own_partitions.front(), found.unmeasured};
}

}  // namespace weft::app
