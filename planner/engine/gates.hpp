#pragma once

#include <optional>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft {

/// What each task has heard from its parents, and so whether it is to run.
class Gates {
 public:
  /// No task has ended. The workflow must outlive it.
  explicit Gates(const Workflow& workflow);

  /// Adds to `touched` the tasks whose passage may have changed.
  void on_ended(TaskId task, TaskState state, std::vector<TaskId>& touched);

  /// Once it has `waited_enough`, only the parents that it cannot leave behind hold it up.
  TaskState passage_of(TaskId task, bool waited_enough) const;
  const Heard& heard(TaskId task) const { return gates_[task].heard; }
  /// The first failure that it heard of.
  std::optional<TaskId> blame(TaskId task) const { return gates_[task].blame; }

 private:
  struct Gate {
    Heard heard;
    // Parents that have not ended.
    std::uint32_t firm = 0;
    std::uint32_t loose = 0;
    std::optional<TaskId> blame;
  };

  std::uint32_t& count_for(const Edge& edge);
  void pass_on(TaskId join, std::vector<TaskId>& touched);

  const Workflow* workflow_;
  PerTask<Gate> gates_;  // and joins
};

}  // namespace weft
