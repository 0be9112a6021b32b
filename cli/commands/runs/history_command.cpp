#include "app/status/run_history.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {

int history_command(Flags& flags) {
  std::string wanted;
  std::optional<int> most;
  bool json = false;
  flags.option("WORKFLOW", "", wanted, "Only the runs of this file, or of this name");
  flags.count("--last", 1000, most, "How many runs to list; 20 if left out");
  flags.flag("--json", json, "Print JSON");
  flags.parse();

  app::HistoryQuery query{.workflow = wanted, .wants_absolute_folders = json};
  query.most_runs = most.value_or(query.most_runs);
  ConsoleObserver console;
  const std::vector<report::ListedRun> runs = app::list_runs(query, console);
  if (runs.empty() && !json)
    say(wanted.empty() ? "no run is known yet" : "no run of '" + wanted + "' is known");
  if (!runs.empty() || json) print_result(json ? report::run_list_json(runs) : report::run_list_text(runs));
  return kSuccess;
}

}  // namespace weft::cli
