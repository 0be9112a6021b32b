#include "slurm/commands/stuck_jobs.hpp"

#include <algorithm>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "slurm/commands/pending_reason.hpp"

namespace weft::slurm {

/// Coordinators that use up a user's limits, or a core of every node, would wait for each other. The newest
/// one gives way.
bool StuckJobs::only_coordinators_run(const OwnJobs& jobs) {
  return std::ranges::all_of(jobs, [&](const auto& entry) {
    const auto& [id, job] = entry;
    if (id == coordinator_ || job.is_pending() || job.has_ended()) return true;
    if (std::pair(id.size(), id) > std::pair(coordinator_.size(), coordinator_)) return false;
    if (!known_coordinators_.contains(id)) known_coordinators_.emplace(id, is_coordinator_(id));
    return known_coordinators_.at(id);
  });
}

bool StuckJobs::is_crowded_out(const OwnJob& job, const OwnJobs& jobs) {
  const auto names_in = [](const std::string& list) {
    return list.empty() ? std::vector<std::string>() : expand_hostlist(list, limits::kNodesOfCluster);
  };
  std::map<std::string, int> taken;
  for (const auto& [id, other] : jobs) {
    if (other.is_pending() || other.has_ended()) continue;
    for (const std::string& node : names_in(other.nodes)) taken[node] += other.cpus_per_node;
  }
  const std::vector<std::string> excluded_names = names_in(job.excluded);
  const std::set<std::string> excluded(excluded_names.begin(), excluded_names.end());
  const std::vector<std::string> partitions = split(job.partitions, ',');
  if (nodes_.empty()) nodes_ = read_nodes_();
  int large_enough = 0;
  int with_room = 0;
  for (const NodeRecord& record : nodes_) {
    const Node& node = record.node;
    if (excluded.contains(node.name) || std::ranges::count(partitions, record.partition) == 0) continue;
    if (node.capacity.cores >= job.cpus_per_node) ++large_enough;
    if (node.capacity.cores - taken[node.name] >= job.cpus_per_node) ++with_room;
  }
  return with_room < job.node_count && large_enough >= job.node_count;
}

void StuckJobs::update(const OwnJobs& jobs, const std::set<std::string>& of_run, Seconds now) {
  constexpr Seconds kForWrongRequest{4};
  // After a job has ended, Slurm may take a minute to look at the others again.
  constexpr Seconds kForOwnLimit{120};
  std::map<std::string, Seconds> suspects;
  // A coordinator that waits for nothing will end by itself.
  const bool do_others_wait = std::ranges::any_of(
      jobs, [&](const auto& entry) { return entry.second.is_pending() && !of_run.contains(entry.first); });
  for (const auto& [id, job] : jobs) {
    if (!job.is_pending() || !of_run.contains(id)) continue;
    const Remedy remedy = PendingReason::of(job.reason).remedy;
    // Of several partitions, the reason may be about one only.
    const bool is_wrong = remedy == Remedy::other_request && job.partitions.find(',') == std::string::npos;
    const bool is_for_nodes = do_others_wait && (job.reason == "Resources" || job.reason == "Priority");
    const bool is_for_coordinators = (remedy == Remedy::own_jobs_ending || is_for_nodes) &&
                                     only_coordinators_run(jobs) &&
                                     (!is_for_nodes || is_crowded_out(job, jobs));
    if (!is_wrong && !is_for_coordinators) continue;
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
