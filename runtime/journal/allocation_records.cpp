#include "runtime/journal/allocation_records.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "runtime/journal/fitting.hpp"

namespace weft::journal {
namespace {

void store_share(const Resources& each, AllocationChanged::Share& share) {
  share.set_cores(each.cores);
  share.set_memory_bytes(each.memory.count);
  share.set_gpus(each.gpus);
}

Resources load_share(const AllocationChanged::Share& share) {
  require_fit(share.cores() > 0 && share.cores() <= limits::kCores);
  return {share.cores(), {share.memory_bytes()}, share.gpus()};
}

/// Gives the job's position in the status. One that has outlived its coordinator goes on where it was.
std::size_t apply_asking(const AllocationChanged& change, RunStatus& status) {
  const AllocationChanged::Asked& asked = change.asked();
  require_fit(asked.nodes() > 0 &&
              change.node() + std::size_t{asked.nodes()} <= status.nodes_of_epoch.size());
  const bool is_known = !status.unended_jobs.insert(change.job_id()).second;
  auto job = is_known ? std::ranges::find(status.allocations, change.job_id(), &AllocationStatus::job_id)
                      : status.allocations.end();
  if (job == status.allocations.end())
    job = status.allocations.insert(job, {.job_id = change.job_id(), .asked = status.elapsed});
  status.end_allocation(*job);
  job->partition = asked.partition();
  job->node_count = static_cast<int>(asked.nodes());
  job->each = load_share(asked.each());
  job->nodes.clear();
  job->end.reset();
  return job - status.allocations.begin();
}

void apply_starting(const AllocationChanged& change, AllocationStatus& job, RunStatus& status) {
  const AllocationChanged::Started& started = change.started();
  require_fit(started.hosts_size() == job.node_count && job.nodes.empty() && !job.end &&
              change.node() + std::size_t{1} * job.node_count <= status.nodes_of_epoch.size());
  job.start = job.start.value_or(status.elapsed);
  job.each = load_share(started.each());
  for (const std::string& host : started.hosts()) {
    const NodeId id = status.node_named(host, NodeStatus::Kind::further);
    status.nodes_of_epoch[static_cast<NodeId>(change.node() + job.nodes.size())].host = id;
    job.nodes.push_back(id);
    NodeStatus& node = status.nodes[id];
    node.further_cores += job.each.cores;
    node.cores = std::max(node.cores, node.further_cores);
    node.speed = started.speed();
    node.pid = started.pid();
    node.is_former = false;
    status.ledger.holdings[{job.job_id, host}] = {started.hourly(), {}, *job.start};
  }
  status.count_cores();
}

Record record_about(NodeId node) {
  Record record;
  record.mutable_allocation_changed()->set_node(index_of(node));
  return record;
}

}  // namespace

Record allocation_asked_record(NodeId node, const std::string& job_id, const std::string& partition,
                               int nodes, const Resources& each) {
  Record record = record_about(node);
  record.mutable_allocation_changed()->set_job_id(job_id);
  AllocationChanged::Asked& asked = *record.mutable_allocation_changed()->mutable_asked();
  asked.set_partition(partition);
  asked.set_nodes(nodes);
  store_share(each, *asked.mutable_each());
  return record;
}

Record allocation_started_record(NodeId node, const std::vector<std::string>& hosts, const Node& kind,
                                 const Resources& each, int pid) {
  Record record = record_about(node);
  AllocationChanged::Started& started = *record.mutable_allocation_changed()->mutable_started();
  *started.mutable_hosts() = {hosts.begin(), hosts.end()};
  store_share(each, *started.mutable_each());
  started.set_speed(kind.speed);
  started.set_hourly(kind.price_per_hour(each));
  started.set_pid(pid);
  return record;
}

Record allocation_ended_record(NodeId node, const std::string& cause) {
  Record record = record_about(node);
  record.mutable_allocation_changed()->set_ended(cause);
  return record;
}

void apply_allocation_change(const AllocationChanged& change, RunStatus& status) {
  std::optional<std::size_t>& position =
      status.nodes_of_epoch[id_in(status.nodes_of_epoch, change.node())].allocation;
  if (change.has_asked()) position = apply_asking(change, status);
  if (!change.ended().empty()) status.incidents.push_back({status.elapsed, change.ended()});
  if (!position) return;
  AllocationStatus& job = status.allocations[*position];
  if (change.has_started()) apply_starting(change, job, status);
  if (!change.has_ended()) return;
  job.cause = change.ended();
  status.end_allocation(job);
  status.unended_jobs.erase(job.job_id);
  position.reset();
}

}  // namespace weft::journal
