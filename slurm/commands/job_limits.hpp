#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slurm/commands/accounting.hpp"
#include "slurm/commands/partition.hpp"

namespace weft::slurm {

/// What Slurm counts for a job, over all its nodes.
struct JobSize {
  static JobSize of(std::size_t nodes, const Resources& each);
  void add_node(const Resources& part);

  std::int64_t nodes = 0;
  std::int64_t cpus = 0;
  std::int64_t mebibytes = 0;
  std::int64_t gpus = 0;
};

/// The trackable resources that weft asks for. Every job has one of `job`, so its minutes are its wall time.
enum class Tres : std::uint8_t { cpu, memory, node, gpu, billing, job };

struct Limit {
  enum class Kind : std::uint8_t { most, most_per_node, least, most_minutes };

  Kind kind = Kind::most;
  Tres tres = Tres::job;
  std::int64_t value = 0;
  /// Names the limit as an admin would, as in `MaxTRESPerUser=cpu=2 of QOS 'normal'`.
  std::string name;
  /// It counts several jobs together.
  bool is_shared = false;
};

/// The limits that keep one of this user's jobs from ever starting in one partition, even when no other job
/// runs. Slurm accepts such a job unless its QOS has DenyOnLimit, and `sbatch --test-only` gives it a start.
struct JobLimits {
  /// Asks Slurm once in the life of this process, and only if the site enforces limits.
  static JobLimits read(const Partition& partition, const Charge& charge);
  /// Follows slurmctld: of the partition's QOS, the job's QOS and the association, the first that sets a
  /// limit decides it. OverPartQOS puts the job's QOS first.
  static JobLimits resolve(const Partition& partition, const Accounting& accounting);

  /// Gives the first limit that the job breaks, or null. With no time, the shortest that Slurm knows counts.
  const Limit* broken_by(const JobSize& size, std::optional<Seconds> time = {}) const;
  /// It is like `broken_by`, but passes over the minimums, which a larger job could meet.
  const Limit* exceeded_by(const JobSize& size, std::optional<Seconds> time = {}) const;
  bool breaks(const Limit& limit, const JobSize& size, std::optional<Seconds> time) const;
  /// Gives the limit that leaves a job of this size the least time, or null.
  const Limit* limit_on_time(const JobSize& size) const;
  /// Gives the longest time limit, in whole minutes, that a job of this size may ask for.
  std::optional<Seconds> most_time(const JobSize& size) const;
  /// Gives the largest minimum that is set for the resource, or zero.
  std::int64_t least(Tres tres) const;

  std::vector<Limit> all;
  /// The user may have no more jobs than these running, and in the queue. A coordinator's job counts too.
  std::optional<Limit> running_jobs;
  std::optional<Limit> submitted_jobs;
  /// It is false if slurmdbd did not answer. Then some limits may be missing, and some may not hold.
  bool is_certain = true;
  Tariff tariff = kCoreHours;
};

}  // namespace weft::slurm
