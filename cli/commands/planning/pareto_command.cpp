#include "app/planning/pareto_front.hpp"
#include "app/workflow/input_files.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/plan_text.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft::cli {
namespace {

std::size_t place_named(const std::string& pick, const std::vector<Score>& front) try {
  if (pick == "knee") return knee_of(front);
  if (pick == "fastest") return 0;
  if (pick == "cheapest") return front.size() - 1;
  return parse_count(pick, 1, static_cast<int>(front.size())) - 1;
} catch (const InputError& mistake) {
  throw InputError(std::string("--pick: ") + mistake.what() + "; or give knee, fastest or cheapest");
}

}  // namespace

int pareto_command(Flags& flags) {
  std::string path;
  std::string partition;
  std::string page;
  std::string pick;
  std::string output;
  std::string algorithm(kAutoAlgorithm);
  PlanFlags planning;
  bool json = false;
  bool all = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", planning.platform,
               "The nodes or clouds; if left out, the default partition or this machine");
  flags.option("-p,--partition", "NAME", partition, "Choose among this partition's nodes instead");
  flags.option("--algorithm", "NAME", algorithm, "auto (the default), mofa or random");
  flags.option("--min-reliability", "CHANCE", planning.min_reliability, "Leave out less reliable plans");
  flags.option("--evaluations", "N", planning.evaluations,
               "How many plans to try; with clouds, 50000 if left out");
  flags.option("--seed", "N", planning.seed, "For the search; 1 if left out");
  flags.option("--model", "NAME", planning.model,
               "Without clouds: real (the default), or classic as in the papers");
  flags.option("--history", "on|off", planning.history, "With off, earlier runs' times are not used");
  flags.flag("--all", all, "List every plan, however many");
  flags.flag("--json", json, "Print JSON, with every plan");
  flags.option("--html", "FILE", page, "Also write the front as a page with a chart");
  flags.option("--pick", "N", pick, "Print this plan instead: its number, knee, fastest or cheapest");
  flags.option("-o,--output", "FILE", output,
               "Write it here instead. A plan is saved as JSON, for weft run --plan");
  flags.parse();

  if (pick.empty() && in_lower_case(output).ends_with(".html")) page = std::exchange(output, "");
  json |= in_lower_case(output).ends_with(".json");
  for (const std::string& input : {path, planning.platform}) {
    for (const std::string& written : {page, output}) app::require_other_than(input, written);
  }
  const app::PlanConfig config = planning.config();
  if (config.search.evaluations == 0U) throw InputError("--evaluations: a search needs one at least");

  ConsoleObserver console;
  const app::PlanningProblem problem = app::load_pareto_problem(path, config, partition, console);
  const report::Pareto pareto = app::find_pareto_front(problem, algorithm);

  if (!page.empty()) write_result(page, report::pareto_page(pareto));
  if (pick.empty()) {
    write_result(output, json ? report::pareto_json(pareto) : report::pareto_text(pareto, all));
  } else {
    const Plan plan = pareto.trade_off.plan(place_named(pick, pareto.trade_off.front));
    write_result(output, json || !output.empty()
                             ? report::plan_json(problem.costs(), plan, problem.elapsed())
                             : report::plan_text(problem.costs(), plan, problem.target().name));
  }
  for (const std::string& caveat : pareto.caveats) say(caveat);
  return kSuccess;
}

}  // namespace weft::cli
