#include "app/status/run_history.hpp"

#include <algorithm>
#include <set>

#include "app/status/run_lookup.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/store/run_index.hpp"

namespace weft::app {
namespace {

bool is_of_workflow(const RunFolder& run, const std::string& wanted) {
  if (wanted.empty()) return true;
  std::error_code missing;
  if (!std::filesystem::is_regular_file(wanted, missing)) return journalled_status(run).name == wanted;
  return std::filesystem::equivalent(wanted, journal::workflow_file_in(run.journal()), missing);
}

}  // namespace

std::vector<report::ListedRun> list_runs(const HistoryQuery& query, Observer& observer) {
  std::vector<RunFolder> folders = run_index::recent_runs();
  std::ranges::copy(run_index::all_started_here(), std::back_inserter(folders));
  std::set<os::Path> seen;
  std::vector<report::ListedRun> runs;
  for (const RunFolder& run : folders) try {
      if (std::ssize(runs) == query.most_runs) break;
      if (run.holds_run() && seen.insert(run.path()).second && is_of_workflow(run, query.workflow))
        runs.push_back(report::ListedRun::of(
            current_status(run), query.wants_absolute_folders ? run.path().native() : run.display_name()));
    } catch (const std::runtime_error& damage) {
      observer.on_warning(damage.what());
    }
  std::ranges::stable_sort(runs, {}, [](const report::ListedRun& run) {
    return run.started.value_or(std::chrono::system_clock::time_point::max());
  });
  return runs;
}

}  // namespace weft::app
