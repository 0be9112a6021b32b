#pragma once

#include <set>
#include <string>

namespace weft::app {

/// These give names for a shell to complete: of a workflow's sweeps, tasks and outputs, of its parameters,
/// and of the tasks of the latest run from this folder.
std::set<std::string> task_names_in(const std::string& path);
std::set<std::string> parameter_names_in(const std::string& path);
std::set<std::string> task_names_of_latest_run();

}  // namespace weft::app
