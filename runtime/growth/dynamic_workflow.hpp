#pragma once

#include "runtime/growth/splice.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// A run's workflow as far as it has been read, and what of that is left to do.
class DynamicWorkflow {
 public:
  struct Surroundings {
    Admit admit = [](Workflow&) {};
    /// Called at the start and after each growth, with the first file that is new.
    std::function<void(Workflow&, FileId)> estimate = [](Workflow&, FileId) {};
  };

  struct Growth {
    Splicing splicing;
    /// The first of the new tasks in the whole.
    TaskId first{};
    /// What `left` was.
    std::shared_ptr<const Workflow> before;
  };

  /// The workflow grows in place. There is a verdict for each of its tasks.
  DynamicWorkflow(std::shared_ptr<Workflow> whole, PerTask<RerunDecision> rerun_decisions,
                  Surroundings surroundings);

  const Workflow& whole() const { return *whole_; }
  const PerTask<RerunDecision>& rerun_decisions() const { return rerun_decisions_; }
  /// Without the tasks that stand. It may have none. It is replaced, not changed, by `grow`.
  const Workflow& left() const { return *left_; }

  /// By the tasks' numbers in the whole. In `left` too, the tasks and files that were there keep theirs.
  Growth grow(std::vector<ExpansionRequest> expansion_inputs, const Admit& admit_also);

 private:
  Surroundings surroundings_;
  std::shared_ptr<Workflow> whole_;
  std::shared_ptr<const Workflow> left_;
  PerTask<RerunDecision> rerun_decisions_;
};

}  // namespace weft
