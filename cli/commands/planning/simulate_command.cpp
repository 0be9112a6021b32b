#include <fmt/format.h>

#include "app/planning/simulation.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/flag_values.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/plan_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

/// Gives the time after the @, or zero if there is none.
Seconds time_in(const std::string& flag, const std::string& text) {
  const std::size_t at = text.find('@');
  return at == std::string::npos ? Seconds{0} : parse_flag_duration(flag, text.substr(at + 1));
}

app::NamedSlowdown parse_slowdown(const std::string& flag, const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::size_t at = text.find('@');
  if (equals == std::string::npos || at < equals)
    throw InputError(
        fmt::format("{}: write '{}' as NODE=SHARE or NODE=SHARE@TIME, such as n1=0.25@30s", flag, text));
  return {text.substr(0, equals), parse_flag_number(flag, text.substr(0, at).substr(equals + 1), 1e-6, 1000),
          time_in(flag, text)};
}

}  // namespace

int simulate_command(Flags& flags) {
  std::string path;
  std::string replan;
  std::string noise = "0";
  std::string failures = "0";
  std::vector<std::string> slow_nodes;
  std::vector<std::string> slow_links;
  std::vector<std::string> lost_nodes;
  PlanFlags planning_flags;
  bool json = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", planning_flags.platform,
               "The nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", planning_flags.algorithm,
               "The scheduler, auto by default; weft plan --help lists them");
  flags.option("--replan", "on|off", replan,
               "With off, every task runs on its planned node and in its planned order");
  flags.option("--noise", "SIGMA", noise, "Multiply each run time by a log-normal factor, such as 0.5");
  flags.option("--failures", "CHANCE", failures, "Fail each attempt with this chance, such as 0.01");
  flags.list("--slow-node", "NODE=SHARE[@TIME]", slow_nodes,
             "From then on, the node has this share of its speed");
  flags.list("--slow-link", "NODE=SHARE[@TIME]", slow_links,
             "From then on, the node's link has this share of its rate");
  flags.list("--lose-node", "NODE[@TIME]", lost_nodes, "From then on, the node is gone with its files");
  planning_flags.declare(flags);
  planning_flags.declare_objectives(flags);
  flags.flag("--json", json, "Print JSON, with every task");
  flags.parse();

  const app::PlanConfig planning = planning_flags.config();
  app::SimulationConfig config{.replans = parse_on_off("--replan", replan),
                               .noise = parse_flag_number("--noise", noise, 0, 5),
                               .failure_chance = parse_flag_number("--failures", failures, 0, 1)};
  if (planning.model == CostModel::classic && !slow_links.empty())
    throw InputError("--slow-link needs --model real, as the classic model has no shared links");
  for (const std::string& text : slow_nodes) config.slow_nodes.push_back(parse_slowdown("--slow-node", text));
  for (const std::string& text : slow_links) config.slow_links.push_back(parse_slowdown("--slow-link", text));
  for (const std::string& text : lost_nodes)
    config.lost_nodes.push_back({text.substr(0, text.find('@')), time_in("--lose-node", text)});

  ConsoleObserver console;
  const auto problem = app::PlanningProblem::load(path, planning, app::Clouds::refuse, console);
  const auto [plan, run] = app::simulate_run(problem, config);
  const Costs& costs = problem.costs();
  print_result(json ? report::simulation_json(costs, plan, run) : report::simulation_text(costs, plan, run));
  for (const std::string& caveat : plan.caveats) say(caveat);
  if (!problem.target().caveat.empty()) say(problem.target().caveat);
  return run.succeeded ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
