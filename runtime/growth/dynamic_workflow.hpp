#pragma once

#include "runtime/growth/splice.hpp"
#include "runtime/resume/rerun_decision.hpp"
#include "weft/model/platform.hpp"

namespace weft {

/// A workflow that grows during a run. It holds the whole workflow as far as it has been expanded, and the
/// part that is left to run.
class DynamicWorkflow {
 public:
  /// The application's checks and estimates for new tasks.
  struct Surroundings {
    Admit admit = [](Workflow&) {};
    /// It is called at the start and after each expansion, with the first new file.
    std::function<void(Workflow&, FileId)> estimate = [](Workflow&, FileId) {};
  };

  struct Growth {
    Splicing splicing;
    /// The id of the first new task in the whole workflow.
    TaskId first{};
    /// What `left` gave before this growth.
    std::shared_ptr<const Workflow> before;
  };

  /// `whole` grows in place. There must be a decision for each of its tasks.
  DynamicWorkflow(std::shared_ptr<Workflow> whole, PerTask<RerunDecision> reruns, Surroundings surroundings);

  const Workflow& whole() const { return *whole_; }
  const PerTask<RerunDecision>& rerun_decisions() const { return reruns_; }
  /// The workflow without the tasks that are up to date, which may leave none. `grow` replaces this object
  /// instead of changing it.
  const Workflow& left() const { return *left_; }

  /// Lets batch scripts take the shape that these nodes need. No plan may have been made yet.
  void fit_scripts_to(const Platform& platform);

  /// The requests use the task ids of the whole workflow. Existing tasks and files keep their ids, in `left`
  /// too. `add_more` may add tasks that come from no request.
  Growth grow(
      std::vector<ExpansionRequest> requests, const Admit& admit_also,
      const std::function<void(Workflow&)>& add_more = [](Workflow&) {});
  /// Gives the application's check, followed by this one.
  Admit admitting(Admit admit_also) const;

 private:
  Surroundings surroundings_;
  std::shared_ptr<Workflow> whole_;
  std::shared_ptr<Workflow> left_;
  PerTask<RerunDecision> reruns_;
};

}  // namespace weft
