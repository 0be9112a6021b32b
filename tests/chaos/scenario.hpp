#pragma once

#include "base/random.hpp"
#include "planner/model/job_kinds.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::test {

/// A random workflow on a few unequal nodes. Its single tasks and sweeps are connected by local files, shared
/// files and `after`. Half of the workflows also have branches, loops, globs and sub-workflows.
struct Scenario {
  Scenario(Random& random, bool elastic);

  /// Whether the node is of the run's own job.
  bool is_own(NodeId node) const { return !is_elastic || index_of(node) < further_jobs.own_nodes; }

  bool is_elastic;
  Workflow workflow;
  Platform platform;
  Policy policy;
  /// Tasks take this many times their estimates. With some seeds, they then run long enough to be granted
  /// patience, and to reach the time limits of further jobs.
  double stretch;
  JobKinds further_jobs;
};

}  // namespace weft::test
