#include <fmt/format.h>

#include "app/planning/comparison.hpp"
#include "app/workflow/input_files.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/plan_flags.hpp"
#include "report/html/page.hpp"
#include "report/text/comparison.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int compare_command(Flags& flags) {
  std::vector<std::string> paths;
  std::vector<std::string> platform_files;
  std::vector<std::string> algorithm_lists;
  PlanFlags planning_flags;
  std::string page;
  bool json = false;
  bool csv = false;
  flags.list("FILE", "", paths, "The workflows");
  flags.list("--platform,--platforms", "FILE", platform_files,
             "The nodes, once for each platform; if left out, the cluster's or this machine");
  flags.list(
      "--algorithm,--algorithms", "NAMES", algorithm_lists,
      fmt::format("Some of {}, with commas between; all if left out", fmt::join(algorithm_names(), ", ")));
  planning_flags.declare(flags);
  flags.flag("--json", json, "Print JSON instead of tables");
  flags.flag("--csv", csv, "Print CSV instead of tables");
  flags.option("--html", "FILE", page, "Also write the results as a page of charts");
  flags.parse();

  for (const auto* inputs : {&paths, &platform_files}) {
    for (const std::string& input : *inputs) app::require_other_than(input, page);
  }
  if (json && csv) throw InputError("give --json or --csv, not both");

  app::ComparisonConfig config{
      .workflow_files = paths, .platform_files = platform_files, .planning = planning_flags.config()};
  for (const std::string& list : algorithm_lists) {
    for (const std::string& name : split(list, ','))
      require_known_algorithm(config.algorithms.emplace_back(name));
  }

  ConsoleObserver console;
  const Comparison comparison = app::compare_algorithms(std::move(config), console);
  if (!page.empty()) write_result(page, report::comparison_page(comparison));
  if (csv) {
    print_result(report::comparison_csv(comparison));
    say(report::recommendation(comparison));
  } else {
    print_result(json ? report::comparison_json(comparison) : report::comparison_text(comparison));
  }
  for (const std::string& caveat : comparison.caveats) say(caveat);
  return kSuccess;
}

}  // namespace weft::cli
