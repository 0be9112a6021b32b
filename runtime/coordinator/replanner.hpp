#pragma once

#include <future>

#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Plans the rest of the run in the background, whenever the engine asks for that.
class Replanner {
 public:
  Replanner(RunContext& run, std::launch launch) : run_(&run), launch_(launch) {}

  void start_if_due();
  void adopt_if_ready();
  bool is_busy() const { return result_.valid(); }
  /// Waits for the replan under way, if there is one, and drops its result.
  void discard();

 private:
  RunContext* run_;
  std::launch launch_;
  std::future<engine::ReplanResult> result_;
};

}  // namespace weft
