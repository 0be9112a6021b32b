#include <fmt/format.h>

#include "weft/cli/console.hpp"
#include "weft/cli/input_files.hpp"
#include "weft/cli/job_planning.hpp"
#include "weft/cli/site.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/model/input_error.hpp"
#include "weft/model/suggest.hpp"
#include "weft/report/json.hpp"
#include "weft/report/plan_text.hpp"
#include "weft/schedulers/planner.hpp"

namespace weft::cli {
namespace {

struct PlanTarget {
  Platform platform;
  std::string name;
  std::string caveat;
};

/// The file, else the allocation around us, else the nodes that sbatch --dag would ask for, else this
/// machine.
PlanTarget plan_target(const std::string& platform_file, const Workflow& workflow,
                       const std::string& algorithm) {
  if (!platform_file.empty()) return {read_platform(platform_file), platform_file, ""};
  if (slurm::Allocation::around_us() || !slurm::is_configured()) {
    const auto site = choose_site({}, "");
    return {site->platform(), site->description(), site->caveat()};
  }
  slurm::NodeChoice choice = plan_job(workflow, {.algorithm = algorithm}, slurm::Request());
  return {std::move(choice.platform), "partition " + choice.partition.name, std::move(choice.unmeasured)};
}

CostModel parse_model(const std::string& name) {
  if (name == "real") return CostModel::real;
  if (name == "classic") return CostModel::classic;
  throw InputError("unknown model '" + name + "'" + suggestion_or_choices(name, {"real", "classic"}));
}

}  // namespace

int plan_command(Flags& flags) {
  std::string path;
  std::string platform_file;
  std::string algorithm(kAutoAlgorithm);
  std::string model_name = "real";
  bool json = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", platform_file, "The nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", algorithm,
               fmt::format("One of {}; the first is the default", fmt::join(algorithm_names(), ", ")));
  flags.option("--model", "NAME", model_name, "real (the default), or classic as in the papers");
  flags.flag("--json", json, "Print the plan as JSON");
  flags.parse();
  require_known_algorithm(algorithm);
  const CostModel model = parse_model(model_name);

  const Workflow workflow = WorkflowFile::read(path).workflow;
  const PlanTarget target = plan_target(platform_file, workflow, algorithm);
  const os::Stopwatch watch;
  const Costs costs(workflow, target.platform, model);
  Plan plan = make_plan(costs, algorithm);
  const Seconds planning = watch.elapsed();

  if (!target.caveat.empty()) plan.caveats.push_back(target.caveat);
  print_result(json ? report::plan_json(costs, plan, planning) : report::plan_text(costs, plan, target.name));
  for (const std::string& caveat : plan.caveats) say(caveat);
  return kSuccess;
}

}  // namespace weft::cli
