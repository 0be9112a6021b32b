#include "runtime/store/run_index.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include <fmt/core.h>
#include <zlib.h>

#include "base/os/state_folder.hpp"

namespace weft::run_index {
namespace {

os::Path index_folder() { return state_folder() / "runs"; }

std::string key_for_here() {
  const std::string here = std::filesystem::current_path();
  return fmt::format(".from-{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(here.data()), here.size()));
}

std::string key_for_job(const std::string& job_id) { return ".job-" + job_id; }

/// A link's name is its time and then its key, so sorting by name puts the newest first.
std::vector<os::Path> all_links() {
  std::error_code missing;
  os::exists_after_refresh(index_folder());
  std::vector<os::Path> links(std::filesystem::directory_iterator(index_folder(), missing), {});
  std::ranges::sort(links, std::greater(),
                    [](const os::Path& link) -> const std::string& { return link.native(); });
  return links;
}

void add_link(const std::string& key, const RunFolder& run) {
  constexpr std::size_t kMostKept = 1000;
  std::error_code ignored;
  std::filesystem::create_directories(index_folder(), ignored);
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  std::filesystem::create_directory_symlink(run.path(), index_folder() / fmt::format("{:020}{}", now, key),
                                            ignored);
  const std::vector<os::Path> links = all_links();
  for (std::size_t old = kMostKept; old < links.size(); ++old) std::filesystem::remove(links[old], ignored);
}

std::vector<RunFolder> runs_under(const std::string& key, std::size_t most) {
  std::vector<RunFolder> runs;
  for (const os::Path& link : all_links()) {
    std::error_code gone;
    if (runs.size() == most) break;
    if (!link.native().ends_with(key) || !std::filesystem::exists(link, gone)) continue;
    if (RunFolder run(link); run.holds_run()) runs.push_back(std::move(run));
  }
  return runs;
}

std::optional<RunFolder> newest_under(const std::string& key) {
  const std::vector<RunFolder> runs = runs_under(key, 1);
  return runs.empty() ? std::nullopt : std::optional(runs.front());
}

/// This finds runs that the index has dropped, or that were copied here.
std::vector<RunFolder> newest_first_in_runs_folder() {
  std::multimap<std::filesystem::file_time_type, RunFolder, std::greater<>> by_time;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(kRunsFolder, missing)) {
    if (const RunFolder run(entry); run.holds_run())
      by_time.emplace(std::filesystem::last_write_time(run.journal()), run);
  }
  std::vector<RunFolder> runs;
  runs.reserve(by_time.size());
  for (const auto& [time, run] : by_time) runs.push_back(run);
  return runs;
}

}  // namespace

void add_started_here(const RunFolder& run) { add_link(key_for_here(), run); }

void add_job(const std::string& job_id, const RunFolder& run) { add_link(key_for_job(job_id), run); }

std::optional<RunFolder> latest_started_here() {
  if (auto indexed = newest_under(key_for_here())) return indexed;
  const std::vector<RunFolder> others = newest_first_in_runs_folder();
  return others.empty() ? std::nullopt : std::optional(others.front());
}

std::vector<RunFolder> all_started_here() {
  std::vector<RunFolder> runs = runs_under(key_for_here(), SIZE_MAX);
  std::ranges::copy(newest_first_in_runs_folder(), std::back_inserter(runs));
  return runs;
}

std::optional<RunFolder> find_job(const std::string& job_id) { return newest_under(key_for_job(job_id)); }

std::vector<RunFolder> recent_runs() {
  constexpr std::size_t kRecent = 100;
  return runs_under("", kRecent);
}

}  // namespace weft::run_index
