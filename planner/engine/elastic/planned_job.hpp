#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft::engine {

/// What a plan wants of one further job.
struct PlannedJob {
  std::size_t kind = 0;
  NodeId node{};
  Resources each;
  /// These are of its first and its last task.
  Seconds start{0};
  Seconds end{0};
  /// The run has not asked for it yet.
  bool is_new = true;
  /// It is too small for the work that is left, and should make way for a larger one.
  bool is_retired = false;
  /// They are sorted by their starts.
  std::vector<TaskId> tasks;
  /// Its start rests on no guess and no branch, so it is worth asking for before its tasks are ready.
  bool is_certain = false;
};

}  // namespace weft::engine
