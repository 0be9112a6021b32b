#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// The part of a run's workflow that its journal keeps, so that a report needs no other file.
struct RunShape {
  /// How much of a growing workflow is described already.
  struct Extent {
    std::size_t steps = 0;
    std::size_t tasks = 0;
    std::size_t joins = 0;
  };
  struct Link {
    TaskId parent{};
    TaskId child{};
    /// The planned size of the node-local files that it carries. It is negative if there are none.
    float bytes = -1;
  };

  /// Links number the joins from here, so that adding tasks changes no number.
  static constexpr std::uint32_t kFirstJoin = 1U << 30U;

  /// Describes what the workflow has beyond `known`, with the edges that touch it.
  static RunShape of(const Workflow& workflow, const Extent& known);
  /// The rules of a step in a shape, which only limit how many of its tasks run at once. Zero is no limit.
  static std::shared_ptr<const Rules> throttle(const std::string& step, int most_at_once);

  Extent extent() const { return {steps.size(), tasks.size(), join_count}; }
  const Step& step_of(TaskId task) const { return steps[tasks[task]]; }
  Graph graph() const;

  /// These say what a task needs, but not what it runs, how long it may take or how it is retried.
  IdVector<StepId, Step> steps;
  PerTask<StepId> tasks;
  std::size_t join_count = 0;
  std::vector<Link> links;
};

}  // namespace weft
