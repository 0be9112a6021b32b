#include <algorithm>
#include <set>

#include "app/status/run_lookup.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "report/text/run_list.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/store/run_index.hpp"

namespace weft::cli {
namespace {

/// `wanted` is a workflow's name or its file.
bool is_of(const RunFolder& run, const std::string& wanted) {
  if (wanted.empty()) return true;
  std::error_code missing;
  if (!std::filesystem::is_regular_file(wanted, missing)) return journalled_status(run).name == wanted;
  return std::filesystem::equivalent(wanted, journal::workflow_file_in(run.journal()), missing);
}

}  // namespace

int history_command(Flags& flags) {
  std::string wanted;
  int most = 20;
  bool json = false;
  flags.option("WORKFLOW", "", wanted, "Only the runs of this file, or of this name");
  flags.count("--last", 1000, most, "How many runs to list; 20 if left out");
  flags.flag("--json", json, "Print JSON");
  flags.parse();

  std::vector<RunFolder> folders = run_index::recent_runs();
  std::ranges::copy(run_index::all_started_here(), std::back_inserter(folders));
  std::set<os::Path> seen;
  std::vector<report::ListedRun> runs;
  for (const RunFolder& run : folders) try {
      if (std::ssize(runs) == most) break;
      if (run.holds_run() && seen.insert(run.path()).second && is_of(run, wanted))
        runs.push_back(
            report::ListedRun::of(current_status(run), json ? run.path().native() : run.display_name()));
    } catch (const std::runtime_error& damage) {
      say(std::string("warning: ") + damage.what());
    }
  std::ranges::stable_sort(runs, {}, [](const report::ListedRun& run) {
    return run.started.value_or(std::chrono::system_clock::time_point::max());
  });
  if (runs.empty() && !json)
    say(wanted.empty() ? "no run is known yet" : "no run of '" + wanted + "' is known");
  if (!runs.empty() || json) print_result(json ? report::run_list_json(runs) : report::run_list_text(runs));
  return kSuccess;
}

}  // namespace weft::cli
