#pragma once

#include <chrono>

#include "weft/status/run_status.hpp"

namespace weft::report {

struct ListedRun {
  static ListedRun of(const RunStatus& status, std::string folder);

  std::string name;
  std::string folder;
  std::string job_id;
  RunState state = RunState::pending;
  std::optional<std::chrono::system_clock::time_point> started;
  std::size_t tasks = 0;
  std::optional<Seconds> predicted;
  std::optional<MakespanRange> range;
  std::optional<Seconds> makespan;
  std::string workflow_file;

  /// The relative error of the prediction. Only a run that succeeded has one.
  std::optional<double> error() const;
};

// The runs must be sorted with the oldest first.
std::string run_list_text(const std::vector<ListedRun>& runs);
std::string run_list_json(const std::vector<ListedRun>& runs);

}  // namespace weft::report
