// What a run may ask Slurm for besides its own job.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// What some jobs have together, or the most that they may have.
struct JobAmount {
  static constexpr std::int64_t kAny = std::numeric_limits<std::int64_t>::max();
  static constexpr JobAmount unlimited() { return {kAny, kAny, kAny, kAny, kAny}; }
  /// That of one job with `each` on every node.
  static JobAmount of(int nodes, const Resources& each);

  bool covers(const JobAmount& other) const;
  JobAmount operator+(const JobAmount& other) const;
  JobAmount operator-(const JobAmount& other) const;

  std::int64_t jobs = 0;
  std::int64_t nodes = 0;
  std::int64_t cores = 0;
  std::int64_t bytes = 0;
  std::int64_t gpus = 0;
};

/// Jobs in one partition, on nodes that are alike. The platform has nodes that stand for whichever real ones
/// such a job gets. A job is known by the first of them.
struct JobKind {
  /// Whether such a job can run the step's tasks. The platform must have the kind's nodes.
  bool suits(const Step& step, const Platform& platform) const;
  /// What a job has on each node if its tasks use at most `peak` there.
  Resources shape_for(const Resources& peak) const;
  /// The share of a node that a job of this shape takes, by the resource of which it takes most.
  double share_of(const Resources& shape) const;
  /// A task without GPUs would keep a job's GPUs idle, unless they came with the node anyway.
  bool may_mix(const Resources& shape, const Resources& need) const {
    return is_whole || (shape.gpus > 0) == (need.gpus > 0);
  }
  /// The time that a job must have left to start a task that takes `run_time`.
  Seconds time_to_start(Seconds run_time, bool saves_state) const;

  /// The name is for the user.
  std::string name;
  /// The most that a job can have on each node.
  Resources capacity;
  /// Each job has this many nodes, and runs only the tasks that span as many.
  int nodes = 1;
  NodeId first_node{};
  int most_jobs = 0;
  /// Slurm hands out whole nodes, or else multiples of this many cores.
  bool is_whole = false;
  int cores_at_once = 1;
  /// A job has at least this much, for the tasks that state no memory.
  Bytes memory_per_core;
  /// The tasks that name no partition run here, if they can.
  bool is_default = true;
  /// The expected time from asking for a job until it can start tasks.
  Seconds wait{5};
  /// The longest that a job can run tasks, and how long it should if their times are not known.
  Seconds longest = kNever;
  Seconds usual = kNever;
  /// These are positions in JobKinds::quotas.
  std::vector<std::size_t> quotas;
};

struct JobKinds {
  /// Adds the nodes of the kind's jobs to the platform, as copies of `example`.
  void add(JobKind kind, const Node& example, Platform& platform);
  bool has_kind_for(const Step& step, const Platform& platform) const;
  /// Whether the run's own job or a further one can run the step's tasks.
  bool has_place_for(const Step& step, const Platform& platform) const;

  /// The first nodes of the platform are those of the run's own job.
  std::size_t own_nodes = 1;
  std::vector<JobKind> kinds;
  /// Each limits the queued and running jobs of the kinds that list it.
  std::vector<JobAmount> quotas;
};

}  // namespace weft
