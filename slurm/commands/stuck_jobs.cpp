#include "slurm/commands/stuck_jobs.hpp"

#include <algorithm>

#include "slurm/commands/pending_reason.hpp"

namespace weft::slurm {

/// Coordinators that use up a user's limits would wait for each other. The newest one gives way.
bool StuckJobs::only_coordinators_run(const OwnJobs& jobs) {
  return std::ranges::all_of(jobs, [&](const auto& entry) {
    const auto& [id, job] = entry;
    if (id == coordinator_ || job.is_pending() || job.has_ended()) return true;
    if (std::pair(id.size(), id) > std::pair(coordinator_.size(), coordinator_)) return false;
    if (!known_coordinators_.contains(id)) known_coordinators_.emplace(id, is_coordinator_(id));
    return known_coordinators_.at(id);
  });
}

void StuckJobs::update(const OwnJobs& jobs, Seconds now) {
  constexpr Seconds kForWrongRequest{4};
  // After a job has ended, Slurm may take a minute to look at the others again.
  constexpr Seconds kForOwnLimit{120};
  std::map<std::string, Seconds> suspects;
  for (const auto& [id, job] : jobs) {
    if (!job.is_pending()) continue;
    const Remedy remedy = PendingReason::of(job.reason).remedy;
    // Of several partitions, the reason may be about one only.
    const bool is_wrong = remedy == Remedy::other_request && job.partitions.find(',') == std::string::npos;
    if (!is_wrong && (remedy != Remedy::own_jobs_ending || !only_coordinators_run(jobs))) continue;
    suspects[id] =
        suspects_.contains(id) ? suspects_.at(id) : now + (is_wrong ? kForWrongRequest : kForOwnLimit);
  }
  suspects_ = std::move(suspects);
  now_ = now;
}

bool StuckJobs::contains(const std::string& job_id) const {
  return suspects_.contains(job_id) && suspects_.at(job_id) <= now_;
}

}  // namespace weft::slurm
