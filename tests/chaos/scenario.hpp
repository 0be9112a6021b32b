#pragma once

#include "base/random.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::test {

/// Single tasks and sweeps, joined by local files, shared files and plain order, on a few unequal nodes. Half
/// have branches, loops, globs and sub-workflows.
struct Scenario {
  explicit Scenario(Random& random);

  Workflow workflow;
  Platform platform;
  Policy policy;
};

}  // namespace weft::test
