#include <fmt/format.h>

#include "app/planning/plan_target.hpp"
#include "base/suggest.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/plan_text.hpp"
#include "weft/base/input_error.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::cli {
namespace {

NodeId node_named(const std::string& flag, const std::string& name, const Platform& platform) {
  if (const auto node = platform.find(name)) return *node;
  std::vector<std::string_view> names;
  for (const Node& known : platform.nodes) names.push_back(known.name);
  throw InputError(fmt::format("{}: unknown node '{}'{}", flag, name, suggestion(name, names)));
}

/// What follows the @, or zero.
Seconds time_in(const std::string& flag, const std::string& text) try {
  const std::size_t at = text.find('@');
  return at == std::string::npos ? Seconds{0} : parse_duration(text.substr(at + 1));
} catch (const InputError& mistake) {
  throw InputError(flag + ": " + mistake.what());
}

Slowdown parse_slowdown(const std::string& flag, const std::string& text, const Platform& platform) {
  const std::size_t equals = text.find('=');
  const std::size_t at = text.find('@');
  if (equals == std::string::npos || at < equals)
    throw InputError(
        fmt::format("{}: write '{}' as NODE=SHARE or NODE=SHARE@TIME, such as n1=0.25@30s", flag, text));
  return {node_named(flag, text.substr(0, equals), platform),
          parse_flag_number(flag, text.substr(0, at).substr(equals + 1), 1e-6, 1000), time_in(flag, text)};
}

}  // namespace

int simulate_command(Flags& flags) {
  std::string path;
  std::string platform_file;
  std::string algorithm(kAutoAlgorithm);
  std::string replan;
  std::string noise = "0";
  std::string failures = "0";
  std::vector<std::string> slow_nodes;
  std::vector<std::string> slow_links;
  std::vector<std::string> lost_nodes;
  PlanFlags planning_flags;
  bool json = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", platform_file, "The nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", algorithm,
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

  PlanOptions planning = planning_flags.options_for(algorithm);
  SimulationOptions options{policy_from(algorithm, replan),
                            {.noise = parse_flag_number("--noise", noise, 0, 5),
                             .failure_chance = parse_flag_number("--failures", failures, 0, 1),
                             .seed = planning.seed}};
  if (planning_flags.model() == CostModel::classic && !slow_links.empty())
    throw InputError("--slow-link needs --model real, as the classic model has no shared links");
  const Workflow workflow = planning_flags.load_workflow(path);
  if (!planning.search_time && !planning.evaluations) planning.evaluations = repeatable_evaluations(workflow);
  const PlanTarget target = plan_target(platform_file, workflow, algorithm, planning_flags.objectives());
  std::vector<Slowdown>& slowdowns = options.conditions.slowdowns;
  for (const std::string& text : slow_nodes)
    slowdowns.push_back(parse_slowdown("--slow-node", text, target.platform));
  for (const std::string& text : slow_links)
    slowdowns.emplace_back(parse_slowdown("--slow-link", text, target.platform)).is_of_link = true;
  for (const std::string& text : lost_nodes) {
    options.conditions.losses.push_back(
        {node_named("--lose-node", text.substr(0, text.find('@')), target.platform),
         time_in("--lose-node", text)});
  }

  const Costs costs(workflow, target.platform, planning_flags.model());
  const Plan plan = plan_for(costs, planning, planning_flags.objectives());
  require_objectives_met(costs, plan);
  const Simulation run = simulate(costs, plan, options);
  print_result(json ? report::simulation_json(costs, plan, run) : report::simulation_text(costs, plan, run));
  for (const std::string& caveat : plan.caveats) say(caveat);
  if (!target.caveat.empty()) say(target.caveat);
  return run.succeeded ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
