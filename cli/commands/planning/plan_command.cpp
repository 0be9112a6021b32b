#include <fmt/format.h>

#include "app/planning/planning_problem.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/plan_text.hpp"

namespace weft::cli {

int plan_command(Flags& flags) {
  std::string path;
  PlanFlags planning_flags;
  bool json = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", planning_flags.platform,
               "The nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", planning_flags.algorithm,
               fmt::format("One of {}; the first is the default", fmt::join(algorithm_names(), ", ")));
  planning_flags.declare(flags);
  planning_flags.declare_objectives(flags);
  flags.flag("--json", json, "Print the plan as JSON");
  flags.parse();

  ConsoleObserver console;
  const auto problem = app::PlanningProblem::load(path, planning_flags.config(), app::Clouds::allow, console);
  const Plan plan = problem.solve_with_caveats();
  print_result(json ? report::plan_json(problem.costs(), plan, problem.elapsed())
                    : report::plan_text(problem.costs(), plan, problem.target().name));
  for (const std::string& caveat : plan.caveats) say(caveat);
  return kSuccess;
}

}  // namespace weft::cli
