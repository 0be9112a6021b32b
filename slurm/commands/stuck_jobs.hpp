#pragma once

#include <functional>
#include <set>
#include <vector>

#include "slurm/commands/node_records.hpp"
#include "slurm/commands/own_jobs.hpp"

namespace weft::slurm {

/// Finds the tasks' jobs that would pend for ever. Slurm's reason may be out of date, so it must last a
/// while.
class StuckJobs {
 public:
  /// `is_coordinator` says whether a job only submits the tasks of a run, as `coordinator` does.
  StuckJobs(std::string coordinator, std::function<bool(const std::string& job_id)> is_coordinator,
            std::function<std::vector<NodeRecord>()> read_nodes)
      : coordinator_(std::move(coordinator)),
        is_coordinator_(std::move(is_coordinator)),
        read_nodes_(std::move(read_nodes)) {}

  /// Takes the latest answer from Slurm, and the ids of the jobs that this run has submitted.
  void update(const OwnJobs& jobs, const std::set<std::string>& of_run, Seconds now);
  bool contains(const std::string& job_id) const;
  /// Gives a job that has been changed a new chance.
  void forget(const std::string& job_id) { suspects_.erase(job_id); }

 private:
  bool only_coordinators_run(const OwnJobs& jobs);
  /// Says whether the user's running jobs alone leave too few nodes with the cores that `job` needs.
  bool is_crowded_out(const OwnJob& job, const OwnJobs& jobs);

  std::string coordinator_;
  std::function<bool(const std::string&)> is_coordinator_;
  std::function<std::vector<NodeRecord>()> read_nodes_;
  std::vector<NodeRecord> nodes_;
  std::map<std::string, bool> known_coordinators_;
  /// Each is stuck from that time on, unless its reason goes away.
  std::map<std::string, Seconds> suspects_;
  Seconds now_{0};
};

}  // namespace weft::slurm
