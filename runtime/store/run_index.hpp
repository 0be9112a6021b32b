#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/store/run_folder.hpp"

// Finds a user's recent runs by job id or by where they were started. It is a folder of links, which needs
// no lock. A run does not depend on it, so failing to add to it is not an error.
namespace weft::run_index {

void add_started_here(const RunFolder& run);
void add_job(const std::string& job_id, const RunFolder& run);

std::optional<RunFolder> latest_started_here();
/// Gives the indexed runs, newest first, and then those under weft-runs/. A run may appear twice.
std::vector<RunFolder> all_started_here();
std::optional<RunFolder> find_job(const std::string& job_id);
/// Gives the newest first.
std::vector<RunFolder> recent_runs();

}  // namespace weft::run_index
