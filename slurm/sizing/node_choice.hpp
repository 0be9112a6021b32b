#pragma once

#include <functional>

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/candidates.hpp"
#include "slurm/sizing/pin.hpp"
#include "weft/model/workflow.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::slurm {

struct NodeChoice : AllocationOption {
  Partition partition;
  /// weft sets a limit if the user names none, unless the prediction is a guess and the default will do.
  std::optional<Seconds> time_limit;
  /// This is the wait in the queue, if Slurm was asked and could say.
  std::optional<Seconds> wait;
  std::optional<MakespanRange> range;
  std::string basis;
  std::string algorithm;
  std::vector<std::string> caveats;
  /// The caller fills this in, to say which of the candidates' speeds were not known.
  std::string unmeasured;
  /// Its makespan counts the wait too.
  Score score;
  /// It counts only if the job is pinned. If it is empty, the job names all its nodes.
  std::optional<Pin> pin;
  /// The job names no partition, and the site's policy or default puts it in `partition`.
  bool leaves_partition_to_site = false;
  /// It takes only a small share, because most run times are guesses.
  bool is_modest = false;
  /// The site shows no records of its nodes, so these only stand in for them.
  bool has_stand_ins = false;
};

/// Asks Slurm how long such a job would wait. It gives nothing if Slurm would refuse the job.
using WillRun = std::function<std::optional<Seconds>(const NodeChoice&)>;

/// Behind a job with no time limit, Slurm says a year.
inline constexpr Seconds kUnknownWait{300.0 * 86'400};

/// Chooses the allocation that ends the workflow soonest, the wait included, or the one that the request's
/// objectives prefer. It calls `will_run` six times at most, unless Slurm refuses the job. Throws an
/// InputError if no job could ever start.
NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options, const WillRun& will_run);

}  // namespace weft::slurm
