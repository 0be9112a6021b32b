#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "runtime/coordinator/dag_variables.hpp"
#include "runtime/journal/journal.hpp"
#include "runtime/resume/task_numbering.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// What the coordinator may know of the whole run, which includes the tasks that were up to date. It keeps
/// the status to itself, because that must not be indexed by the engine's task ids.
class WholeRun {
 public:
  /// It gets the run's time. If an attempt has just ended, it also gets that, numbered as in the status.
  using Observer = std::function<void(const RunStatus&, Seconds, std::optional<Attempt>)>;

  /// Both must outlive it.
  WholeRun(const Workflow& whole, journal::Writer& journal) : whole_(&whole), journal_(&journal) {}

  const TaskStatus& task(WholeTaskId id) const { return status().tasks[id.index]; }
  std::size_t count(TaskState state) const { return status().count(state); }
  bool was_handed_on() const { return status().was_handed_on; }
  /// This coordinator's number among those of the run.
  int epoch() const { return status().epoch; }
  /// The run's time at which this coordinator's plan begins.
  Seconds epoch_start() const { return status().epoch_start; }
  bool has_succeeded() const;
  /// Gives the ids of the jobs that the run has had in Slurm.
  std::vector<std::string> slurm_jobs() const;
  std::vector<std::string> dag_variables_for(WholeTaskId id, bool is_aborted) const {
    return dag_variables(*whole_, status(), id, is_aborted);
  }

  /// Gives the record of the tasks and dependencies that the journal still lacks.
  journal::Record shape_record() const;

  /// Lists the task's latest attempt for `announce_attempts`.
  void note_attempt(WholeTaskId id);
  void announce_attempts(const Observer& observer, Seconds now);
  void announce_progress(const Observer& observer, Seconds now) const;

 private:
  const RunStatus& status() const { return journal_->status(); }

  const Workflow* whole_;
  journal::Writer* journal_;
  std::vector<Attempt> unannounced_;
};

}  // namespace weft
