#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// As much of a run's workflow as its journal keeps, so that a report needs no other file.
struct RunShape {
  struct OfStep {
    std::string name;
    Resources needs;
    int nodes = 1;
    std::string constraint;
    /// Zero for no limit.
    int most_at_once = 0;
  };
  /// How much of a growing workflow is described already.
  struct Extent {
    std::size_t steps = 0;
    std::size_t tasks = 0;
    std::size_t joins = 0;
  };

  /// Here joins are numbered from this, so that more tasks change no number.
  static constexpr std::uint32_t kFirstJoin = 1U << 30U;

  /// Of what lies beyond `known`, with the edges that touch it.
  static RunShape of(const Workflow& workflow, const Extent& known);

  Extent extent() const { return {steps.size(), tasks.size(), join_count}; }
  const OfStep& step_of(TaskId task) const { return steps[tasks[task]]; }
  Graph graph() const;

  IdVector<StepId, OfStep> steps;
  PerTask<StepId> tasks;
  std::size_t join_count = 0;
  struct Link {
    TaskId parent{};
    TaskId child{};
    /// Of the node-local files, as planned; negative if there are none.
    float bytes = -1;
  };
  std::vector<Link> links;
};

}  // namespace weft
