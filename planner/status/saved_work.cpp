#include "planner/status/saved_work.hpp"

namespace weft {

bool ends_in_checkpoint(const AttemptResult& attempt) {
  return attempt.has_new_checkpoint &&
         (attempt.outcome == Outcome::stopped || attempt.outcome == Outcome::timeout);
}

SavedWork saved_work_of(const TaskStatus& task) {
  SavedWork saved{task.start()};
  for (std::size_t index = task.attempts.size() - 1; index-- > 0;) {
    const AttemptStatus& earlier = task.attempts[index];
    if (is_normal_end(earlier.outcome)) break;
    if (!ends_in_checkpoint(earlier)) continue;
    saved.start = sooner(saved.start, earlier.start);
    saved.time += earlier.end.value_or(earlier.start) - earlier.start;
  }
  return saved;
}

}  // namespace weft
