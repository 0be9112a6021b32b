#pragma once

#include <memory>

#include "weft/growth/splice.hpp"
#include "weft/resume/fingerprints.hpp"
#include "weft/resume/verdicts.hpp"

namespace weft {

/// A run's workflow as far as it has been read, and what of that is left to do.
class Unfolding {
 public:
  struct Surroundings {
    StampOf stamp_of;
    Survives survives;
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

  /// It grows the workflow again by what the run has read, as far as the tasks that led to that still stand.
  Unfolding(Workflow workflow, Surroundings surroundings, const RunStatus& past);

  const Workflow& whole() const { return *whole_; }
  const PerTask<Verdict>& verdicts() const { return verdicts_; }
  /// Without the tasks that stand. It may have none. It is replaced, not changed, by `grow`.
  const Workflow& left() const { return *left_; }

  /// What each source held when the run last read it, of those that a resume took from the journal.
  const std::map<Source, std::string>& reused() const { return reused_; }

  /// By the tasks' numbers in the whole. In `left` too, the tasks and files that were there keep theirs.
  Growth grow(std::vector<TaskReading> readings, const Admit& admit_also);

 private:
  /// Those of the tasks that no other such task comes before.
  std::vector<TaskReading> recorded_readings(const RunStatus& past);
  Splicing take_in(std::vector<TaskReading> readings, const Admit& admit);

  Surroundings surroundings_;
  std::shared_ptr<Workflow> whole_;
  std::shared_ptr<const Workflow> left_;
  /// Each as it was when its task was added, since growth changes a task's parents and inputs.
  PerTask<Fingerprint> fingerprints_;
  PerTask<Verdict> verdicts_;
  std::map<Source, std::string> reused_;
};

}  // namespace weft
