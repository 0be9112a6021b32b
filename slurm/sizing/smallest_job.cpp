#include "slurm/sizing/smallest_job.hpp"

#include <algorithm>

#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "slurm/sizing/share_search.hpp"
#include "slurm/sizing/time_limit.hpp"
#include "slurm/sizing/unpinning.hpp"

namespace weft::slurm {
namespace {

AllocationOption smallest_share(const Candidates& candidates, const Request& request,
                                const CoordinatorJob& wish) {
  const Platform& all = candidates.platform;
  const auto is_named = [&](NodeId id) {
    return std::ranges::count(request.required_nodes, all.nodes[id].name) > 0;
  };
  const std::vector<NodeId> ranked = best_first(all, [&](NodeId id) {
    const std::string& name = all.nodes[id].name;
    return std::tuple(is_named(id), name == wish.node, !candidates.busy.contains(name),
                      !candidates.in_cloud.contains(name));
  });
  const std::vector<NodeId> named(ranked.begin(), std::ranges::find_if_not(ranked, is_named));
  const std::size_t count =
      std::clamp<std::size_t>(std::max(request.min_nodes.value_or(1), named.size()), 1, ranked.size());
  const EqualShare share = find_equal_share(
      candidates, request, all, ranked,
      {.fewest_nodes = count,
       .most_nodes = count,
       .own_memory = wish.memory,
       .most_memory_per_core = wish.node.empty() ? kUnlimitedMemory : Bytes{},
       .indispensable = [&](const std::vector<NodeId>& /*able*/) { return std::optional(named); }});
  return job_of_equal_shares(candidates, request, share.nodes, share.each);
}

/// The tasks' jobs draw on the same minutes as the coordinator's, so it leaves most of them.
std::optional<Seconds> time_for_coordinator(const JobLimits& limits, const JobSize& size) {
  constexpr int kParts = 4;
  const auto most = limits.most_time(
      {size.nodes * kParts, size.cpus * kParts, size.mebibytes * kParts, size.gpus * kParts});
  return most ? std::optional(later(*most, std::chrono::minutes(1))) : std::nullopt;
}

/// The site's policy may demand a time limit, or a shorter one, or forbid pins.
NodeChoice accepted_form(NodeChoice job, const Request& request, const WillRun& will_run) {
  using Hours = std::chrono::hours;
  job.wait = will_run(job);
  NodeChoice other = job;
  for (const Hours most : {Hours(24), Hours(24), Hours(4), Hours(1)}) {
    if (job.wait) break;
    if (!request.names_time) other.time_limit = sooner(job.time_limit.value_or(most), most);
    other.wait = will_run(other);
    if (other.wait) job = other;
    other.is_pinned = false;
  }
  if (request.has_dependency()) job.wait.reset();
  return job;
}

}  // namespace

NodeChoice smallest_job(const Candidates& candidates, const Request& request, const WillRun& will_run,
                        const std::optional<CoordinatorJob>& coordinator) {
  constexpr Seconds kToEndRun{40};
  NodeChoice job{smallest_share(candidates, request, coordinator.value_or(CoordinatorJob{kOwnMemory})),
                 candidates.partition};
  const auto all_nodes = [&](const auto& are) {
    return std::ranges::all_of(job.platform.nodes, are, &Node::name);
  };
  job.is_pinned = all_nodes([&](const std::string& name) { return !candidates.busy.contains(name); }) &&
                  request.leeway.pins && !candidates.are_stand_ins && !request.starts_later &&
                  request.unfollowed_flag.empty() && request.required_nodes.empty();
  if (all_nodes([&](const std::string& name) { return !candidates.in_cloud.contains(name); }))
    job.avoided.insert(candidates.in_cloud.begin(), candidates.in_cloud.end());
  const Platform chosen = nodes_where(
      candidates.platform, [&](const Node& node) { return job.platform.find(node.name).has_value(); });
  job.pin = pin_among_alike(candidates.platform, candidates.members, chosen, request);
  if (!coordinator) {
    job.time_limit = time_limit_for(candidates, request, job.size, kToEndRun);
  } else if (!request.names_time) {
    job.time_limit = time_for_coordinator(candidates.limits, job.size);
  }
  return accepted_form(std::move(job), request, will_run);
}

}  // namespace weft::slurm
