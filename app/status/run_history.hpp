#pragma once

#include "app/observer.hpp"
#include "report/text/run_list.hpp"

namespace weft::app {

struct HistoryQuery {
  /// This is a workflow's name or its file. If it is empty, all runs count.
  std::string workflow;
  int most_runs = 20;
  bool wants_absolute_folders = false;
};

/// Gives the latest runs, oldest first.
std::vector<report::ListedRun> list_runs(const HistoryQuery& query, Observer& observer);

}  // namespace weft::app
