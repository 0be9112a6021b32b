#pragma once

#include "runtime/capture/job_tasks.hpp"
#include "runtime/capture/job_waits.hpp"
#include "runtime/coordinator/drivers/capture_site.hpp"
#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Keeps one driver's jobs and their tasks in step. The engine starts such a task only once this has let it.
class DriverRun {
 public:
  /// The log must have the driver's start. `tasks` has the tasks that the workflow already has for its jobs.
  DriverRun(RunContext& run, const CaptureSite& site, WholeTaskId driver, std::vector<TaskId> tasks);

  WholeTaskId driver() const { return driver_; }
  const std::string& name() const { return name_; }
  const capture::CapturedJobs& jobs() const { return *jobs_; }
  capture::JobWaits& waits() { return waits_; }
  const std::vector<TaskId>& tasks() const { return tasks_; }
  /// It takes no more jobs.
  bool is_closed() const { return is_closed_; }
  bool has_active_job() const { return active_ > (has_ended(script()) ? 0U : 1U); }
  /// Some job could start if there were room.
  bool has_queued_job() const;
  /// Some job waits for a time or for a job of Slurm's own, or is held while the script may yet release it.
  bool may_free_job() const;
  /// Says why the driver fails, once it is closed. The text is empty if it does not.
  std::string failure() const;

  // What the pipeline asks for.
  void add(capture::Submitted record);
  void cancel(std::size_t place);
  void set_held(std::size_t place, bool is_held);
  void redirect(std::size_t group, const std::string& dependency);
  void mark_told(std::size_t place);

  bool has_growth() const { return tasks_.size() < jobs_->jobs().size() || !redirected_.empty(); }
  /// The tasks whose edges no longer hold, by their ids in the whole workflow.
  std::vector<TaskId> take_redirected() { return std::exchange(redirected_, {}); }
  void add_tasks(capture::JobWiring& wiring);

  // What happens to the tasks.
  void on_driver_checked() { is_driver_checked_ = true; }
  void on_driver_finished();
  void on_admitted(std::size_t place);
  void on_started(std::size_t place, std::string nodes);
  /// The job's attempt was stopped or lost.
  void on_interrupted(std::size_t place, capture::State cause);
  void on_finished(std::size_t place, TaskState state);
  /// Call this once the attempts of an earlier coordinator have been adopted.
  void interrupt_unadopted();

  /// Looks again at the jobs that wait for a time or for jobs of Slurm's own.
  void tick();
  /// Lets tasks start or ends them, and says whether it has told the engine anything.
  bool act();

 private:
  /// What the engine has been told of a job's task.
  enum class Gate : std::uint8_t { unadmitted, admitted, released, finished };

  const capture::Progress& script() const { return progress(0); }
  const capture::Progress& progress(std::size_t place) const { return jobs_->jobs()[place].progress; }
  TaskId task_at(std::size_t place) const { return run_->numbering.in_left({tasks_[place]}); }
  void change(std::size_t place, capture::Progress next);
  /// This is for a change of the job's state, for which other jobs may wait.
  void advance(std::size_t place, capture::Progress next);
  void end_as(std::size_t place, capture::State state, bool is_told);
  void set_gate(std::size_t place, Gate gate);
  bool review(std::size_t place);
  bool review_changed();
  /// Ends the jobs that wait for what can no longer happen.
  void end_stranded();

  RunContext* run_;
  const CaptureSite* site_;
  WholeTaskId driver_;
  std::string name_;
  const capture::CapturedJobs* jobs_;
  capture::JobWaits waits_;
  /// These two go by the jobs' places.
  std::vector<TaskId> tasks_;
  std::vector<Gate> gates_;
  std::set<std::size_t> due_;
  std::vector<TaskId> redirected_;
  /// How many gates are `released`, and how many are not `finished`.
  std::size_t active_ = 0;
  std::size_t unfinished_ = 0;
  bool may_be_stranded_ = true;
  bool had_timed_wait_ = false;
  bool is_driver_checked_ = false;
  bool is_closed_ = false;
};

}  // namespace weft
