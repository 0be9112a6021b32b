#include <fmt/format.h>

#include "app/planning/plan_target.hpp"
#include "base/os/stopwatch.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/plan_text.hpp"

namespace weft::cli {

int plan_command(Flags& flags) {
  std::string path;
  std::string platform_file;
  std::string algorithm(kAutoAlgorithm);
  PlanFlags planning_flags;
  bool json = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", platform_file, "The nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", algorithm,
               fmt::format("One of {}; the first is the default", fmt::join(algorithm_names(), ", ")));
  planning_flags.declare(flags);
  planning_flags.declare_objectives(flags);
  flags.flag("--json", json, "Print the plan as JSON");
  flags.parse();
  const PlanOptions options = planning_flags.options_for(algorithm);
  const Objectives objectives = planning_flags.objectives();

  const Workflow workflow = planning_flags.load_workflow(path);
  const PlanTarget target = plan_target(platform_file, workflow, algorithm, objectives, true);
  const os::Stopwatch watch;
  const Costs costs(workflow, target.platform, planning_flags.model_on(target.platform));
  Plan plan = plan_for(costs, options, objectives);
  require_objectives_met(costs, plan);
  const Seconds planning = watch.elapsed();

  for (const std::string& caveat :
       {target.caveat, report::tight_deadline_text(objectives, Seconds{0}, plan.range)}) {
    if (!caveat.empty()) plan.caveats.push_back(caveat);
  }
  print_result(json ? report::plan_json(costs, plan, planning) : report::plan_text(costs, plan, target.name));
  for (const std::string& caveat : plan.caveats) say(caveat);
  return kSuccess;
}

}  // namespace weft::cli
