#include "weft/cli/plan_target.hpp"

#include "weft/cli/input_files.hpp"
#include "weft/cli/job_planning.hpp"
#include "weft/cli/site.hpp"
#include "weft/cluster/commands.hpp"

namespace weft::cli {

PlanTarget plan_target(const std::string& platform_file, const Workflow& workflow,
                       const std::string& algorithm) {
  if (!platform_file.empty()) return {load_platform(platform_file), platform_file, ""};
  if (slurm::Allocation::around_us() || !slurm::is_configured()) {
    const auto site = choose_site({}, "");
    return {site->platform(), site->description(), site->caveat()};
  }
  RunOptions no_search;
  no_search.algorithm = algorithm;
  no_search.evaluations = "0";
  slurm::NodeChoice choice = plan_job(workflow, no_search, slurm::Request(), {});
  return {std::move(choice.platform), "partition " + choice.partition.name, std::move(choice.unmeasured)};
}

}  // namespace weft::cli
