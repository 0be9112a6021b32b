#include "runtime/coordinator/whole_run.hpp"

#include <utility>

#include "planner/status/failures.hpp"
#include "runtime/journal/shapes.hpp"

namespace weft {

bool WholeRun::has_succeeded() const { return is_success(*whole_, status().states()); }

std::vector<std::string> WholeRun::slurm_jobs() const {
  std::vector<std::string> ids{status().job_id};
  for (const AllocationStatus& job : status().allocations) ids.push_back(job.job_id);
  std::erase(ids, "");
  return ids;
}

journal::Record WholeRun::shape_record() const { return journal::shape_record(*whole_, status()); }

void WholeRun::note_attempt(WholeTaskId id) {
  unannounced_.push_back({id.index, static_cast<int>(task(id).attempts.size())});
}

void WholeRun::announce_attempts(const Observer& observer, Seconds now) {
  for (const Attempt attempt : std::exchange(unannounced_, {}))
    observer(status(), epoch_start() + now, attempt);
}

void WholeRun::announce_progress(const Observer& observer, Seconds now) const {
  observer(status(), epoch_start() + now, std::nullopt);
}

}  // namespace weft
