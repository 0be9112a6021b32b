#pragma once

#include <map>
#include <optional>
#include <string>

#include "weft/base/units.hpp"

namespace weft::slurm {

/// One of the user's jobs, as squeue shows it.
struct OwnJob {
  /// This is a word such as PENDING. It is empty for a job that Slurm no longer knows.
  std::string state;
  std::string reason;
  /// It counts seconds since 1970, and is empty if Slurm has no estimate.
  std::optional<Seconds> start;
  /// The names have commas between them.
  std::string partitions;
  int node_count = 1;
  int cpus_per_node = 1;
  /// Both are host lists.
  std::string nodes;
  std::string excluded;

  bool is_pending() const;
  bool has_ended() const;
};

using OwnJobs = std::map<std::string, OwnJob>;

/// Gives each of the user's jobs that Slurm still knows by its id, with one query.
OwnJobs own_jobs();

}  // namespace weft::slurm
