#include "slurm/commands/pending_reason.hpp"

#include <algorithm>
#include <array>

namespace weft::slurm {
namespace {

struct Row {
  std::string_view part_of_word;
  PendingReason reason;
};

// Slurm has a word for each limit on each resource, so the first row that is part of the word counts.
constexpr auto kRows = std::to_array<Row>({
    {"None", {"Slurm has not looked at it yet"}},
    {"Priority", {"jobs of higher priority come first"}},
    {"Resources", {"other jobs are using the nodes that it needs"}},
    {"DependencyNever", {"a job that it depends on did not end as required", Remedy::other_request}},
    {"Dependency", {"a job that it depends on has not ended"}},
    {"BeginTime", {"it may not start yet, after --begin or a requeue"}},
    {"Cleaning", {"Slurm is still ending its last start"}},
    {"JobHeldUser", {"it is held until you run scontrol release", Remedy::release}},
    {"JobHeldAdmin", {"it is held until an admin releases it", Remedy::release}},
    {"held", {"it is held until someone runs scontrol release", Remedy::release}},
    {"JobHold", {"it was requeued too often, and is held until an admin releases it", Remedy::release}},
    {"ReqNodeNotAvail", {"nodes that it needs are down, drained or reserved"}},
    {"Nodes required", {"nodes that it needs are down, drained or kept for other partitions"}},
    {"Reservation", {"its reservation is not available"}},
    {"Licenses", {"the licenses that it needs are in use"}},
    {"PartitionDown", {"its partition is down"}},
    {"PartitionInactive", {"its partition starts no jobs at present"}},
    {"PartitionTimeLimit", {"it asks for more time than its partition allows", Remedy::other_request}},
    {"PartitionNodeLimit", {"its partition does not allow that number of nodes", Remedy::other_request}},
    {"PartitionConfig", {"it asks for what its partition does not give", Remedy::other_request}},
    {"BadConstraints", {"no nodes can meet its request", Remedy::other_request}},
    {"MaxMemPerLimit", {"it asks for more memory than its partition allows", Remedy::other_request}},
    {"NotAllowed", {"its partition does not admit its account or QOS", Remedy::other_request}},
    {"not permitted", {"its partition does not admit its account or QOS", Remedy::other_request}},
    {"Invalid", {"Slurm does not accept its account or QOS"}},
    {"MaxWall", {"it asks for more time than your QOS or account allows", Remedy::other_request}},
    {"PerJob", {"it asks for more than your QOS or account allows one job", Remedy::other_request}},
    {"PerNode", {"it asks for more of a node than your QOS or account allows", Remedy::other_request}},
    {"QOSMin", {"it asks for less than its QOS requires", Remedy::other_request}},
    {"MaxJobsPerUser", {"you are running as many jobs as your QOS allows", Remedy::own_jobs_ending}},
    {"AssocMaxJobs", {"you are running as many jobs as your account allows", Remedy::own_jobs_ending}},
    {"PerUser", {"with it, your jobs would use more than your QOS allows", Remedy::own_jobs_ending}},
    {"PerAccount", {"with it, your account's jobs would use more than its QOS allows"}},
    {"Grp", {"it would exceed a limit that your account or QOS shares among its jobs"}},
});

}  // namespace

PendingReason PendingReason::of(std::string_view word) {
  // Names of nodes may follow a comma.
  word = word.substr(0, word.find(','));
  const auto* const row = std::ranges::find_if(
      kRows, [&](const Row& any) { return word.find(any.part_of_word) != std::string_view::npos; });
  return row == kRows.end() ? PendingReason{"see JOB REASON CODES in man squeue"} : row->reason;
}

}  // namespace weft::slurm
