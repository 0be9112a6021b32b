#pragma once

#include "weft/growth/splice.hpp"
#include "weft/resume/verdicts.hpp"

namespace weft {

/// A run's workflow as far as it has been read, and what of that is left to do.
class Unfolding {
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
  Unfolding(std::shared_ptr<Workflow> whole, PerTask<Verdict> verdicts, Surroundings surroundings);

  const Workflow& whole() const { return *whole_; }
  const PerTask<Verdict>& verdicts() const { return verdicts_; }
  /// Without the tasks that stand. It may have none. It is replaced, not changed, by `grow`.
  const Workflow& left() const { return *left_; }

  /// By the tasks' numbers in the whole. In `left` too, the tasks and files that were there keep theirs.
  Growth grow(std::vector<TaskReading> readings, const Admit& admit_also);

 private:
  Surroundings surroundings_;
  std::shared_ptr<Workflow> whole_;
  std::shared_ptr<const Workflow> left_;
  PerTask<Verdict> verdicts_;
};

}  // namespace weft
