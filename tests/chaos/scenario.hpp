#pragma once

#include "base/random.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::test {

/// A random workflow on a few unequal nodes. Its single tasks and sweeps are connected by local files, shared
/// files and `after`. Half of the workflows also have branches, loops, globs and sub-workflows.
struct Scenario {
  explicit Scenario(Random& random);

  Workflow workflow;
  Platform platform;
  Policy policy;
};

}  // namespace weft::test
