#pragma once

#include "shims/options.hpp"
#include "shims/run_link.hpp"

namespace weft::shims {

/// A captured job, or the waiting members of an array, as one line of squeue or sacct.
struct JobRow {
  const capture::Progress& progress() const { return job.progress(); }
  bool is_pending() const { return progress().state() == capture::PENDING; }

  /// It looks like `12`, `12_3` or `12_[3-9%2]`.
  std::string id() const;
  std::string index_text() const;
  std::string state() const;
  std::string short_state() const;
  /// It looks like `3:0`.
  std::string exit_code() const;
  double elapsed() const;
  /// Fills in a pattern such as slurm-%j.out, and makes it absolute.
  std::string path_of(const std::string& pattern) const;
  /// Whether it passes the lists of a command's options. An empty list lets all pass.
  bool fits(const Options& options, std::string_view states, std::string_view users) const;

  capture::JobView job;
  /// This is empty unless it stands for several members.
  std::vector<std::uint32_t> indices;
};

/// Asks the run for the jobs, or for all if there are none. If `folds`, the members of an array that have not
/// begun share a row.
struct JobRows {
  static JobRows ask(capture::Call::Query query, bool folds);

  std::vector<JobRow> rows;
  std::vector<std::string> own_jobs;
  bool knows_any = false;
};

std::string user_name();
/// Writes a time as SLURM_TIME_FORMAT says, or `if_none` for zero.
std::string time_text(double time, std::string_view if_none);
/// Writes `1:05`, or with `has_hours` `00:01:05`.
std::string duration_text(double seconds, bool has_hours);
std::string memory_text(std::int64_t bytes);
inline std::string or_null(const std::string& text) { return text.empty() ? "(null)" : text; }

}  // namespace weft::shims
