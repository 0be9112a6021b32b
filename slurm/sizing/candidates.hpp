#pragma once

#include <map>
#include <set>

#include "slurm/commands/job_limits.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/sizing/request.hpp"

namespace weft::slurm {

/// What a node has for jobs, and how Slurm hands that out.
struct Hardware {
  Resources whole;
  /// A job gets a multiple of this.
  int cores_at_once = 1;
};

/// The nodes of one partition that a request could be given.
struct Candidates {
  /// Throws an InputError that says why there are none.
  Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request);

  /// Gives what Slurm counts against the limits when the job asks for that part of such a node.
  Resources counted_part(const Hardware& node, Resources part) const;
  JobSize size_of(const Platform& parts) const;
  /// Gives the memory that goes with one core, on the one of these nodes where that is least.
  Bytes memory_per_core(const Platform& nodes) const;
  Bytes median_memory_per_core() const;
  /// Leaves out the nodes that a job would have to start in a cloud.
  Candidates without_cloud() const;

  Partition partition;
  /// At first these are only the partition's own.
  JobLimits limits;
  std::map<std::string, Hardware> hardware;
  /// Each node has the most that the job could get of it.
  Platform platform;
  /// This names every node of the partition, including those that the job cannot have.
  std::vector<std::string> members;
  /// This holds what is free on each node that runs other jobs or is not up.
  std::map<std::string, Resources> busy;
  /// The job may take nodes whole, however unequal they are. Else it gets the same of each.
  bool takes_whole = true;
  /// No limit of the partition keeps a job from all of a node's memory.
  bool allows_all_memory = true;
  /// The user's flags or the site's default tie the job's memory to its cores.
  std::optional<Bytes> fixed_memory_per_core;
  bool counts_whole_nodes = false;
  /// The user asked for GPUs in a way that does not tell how many each node gives.
  std::optional<int> total_gpus;
  /// These nodes are powered down in a cloud. Older releases show no record of such a node.
  std::set<std::string> in_cloud;
  /// The job must exclude these.
  std::set<std::string> avoided;
  /// The site keeps its nodes private, so these only stand in for them, and Slurm must choose.
  bool are_stand_ins = false;
  /// Then the job must ask for these features.
  std::string constraint;

 private:
  void add_member(const NodeRecord& record);
  void add_candidate(const NodeRecord& record, const Resources& most);
};

}  // namespace weft::slurm
