#pragma once

#include <functional>

#include "slurm/commands/own_jobs.hpp"

namespace weft::slurm {

/// Finds the tasks' jobs that would pend for ever. Slurm's reason may be out of date, so it must last a
/// while.
class StuckJobs {
 public:
  /// `is_coordinator` says whether a job only submits the tasks of a run, as `coordinator` does.
  StuckJobs(std::string coordinator, std::function<bool(const std::string& job_id)> is_coordinator)
      : coordinator_(std::move(coordinator)), is_coordinator_(std::move(is_coordinator)) {}

  /// Takes the latest answer from Slurm.
  void update(const OwnJobs& jobs, Seconds now);
  bool contains(const std::string& job_id) const;
  /// Gives a job that has been changed a new chance.
  void forget(const std::string& job_id) { suspects_.erase(job_id); }

 private:
  bool only_coordinators_run(const OwnJobs& jobs);

  std::string coordinator_;
  std::function<bool(const std::string&)> is_coordinator_;
  std::map<std::string, bool> known_coordinators_;
  /// Each is stuck from that time on, unless its reason goes away.
  std::map<std::string, Seconds> suspects_;
  Seconds now_{0};
};

}  // namespace weft::slurm
