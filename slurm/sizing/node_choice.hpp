#pragma once

#include <functional>

#include "slurm/sizing/allocation_options.hpp"
#include "weft/model/workflow.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::slurm {

struct NodeChoice : AllocationOption {
  Partition partition;
  /// Where the user names none, and the prediction is no guess.
  std::optional<Seconds> time_limit;
  /// In the queue, if Slurm was asked and could say.
  std::optional<Seconds> wait;
  std::optional<MakespanRange> range;
  std::string basis;
  std::string algorithm;
  std::vector<std::string> caveats;
  /// Which of the candidates' speeds were not known; for the caller to fill in.
  std::string unmeasured;
  /// Its makespan counts the wait too.
  Score score;
};

/// How long Slurm says that such a job would wait; empty if it would refuse it.
using WillRun = std::function<std::optional<Seconds>(const NodeChoice&)>;

/// Behind a job with no time limit, Slurm says a year.
inline constexpr Seconds kUnknownWait{300.0 * 86'400};

/// The allocation that ends the workflow soonest, the wait included, or that the request's terms prefer. It
/// asks six questions at most.
NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options, const WillRun& will_run);

}  // namespace weft::slurm
