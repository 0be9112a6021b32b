#pragma once

#include <list>

#include "runtime/coordinator/drivers/call_handler.hpp"

namespace weft {

/// Runs the workflow's drivers. It hands each event to the one that it concerns. Its task ids are the
/// engine's.
class Drivers {
 public:
  /// Without a site, the workflow must have no driver.
  Drivers(RunContext& run, const CaptureSite* site);

  /// Gives the check for the steps that a growth adds.
  Admit admit() const;

  /// Says whether the task is a captured job, which waits for `act` and not for a check of its results.
  bool take_unchecked(TaskId task);
  /// The task needs to run. Says whether it is a driver, which then starts its script instead.
  bool take_runnable(TaskId task);
  /// Says whether it has told the engine anything.
  bool act();
  void tick();
  /// This is empty unless the jobs can never go on, and then says why.
  const std::string& deadlock() const { return deadlock_; }
  /// Writes down what has changed. No answer or order may leave before that.
  void commit();

  void on_call(NodeId node, const wire::Relayed& call);
  void on_start(const StartAttempt& start, wire::StartTask& order);
  void on_attempt_ended(TaskId task, Outcome outcome);
  void on_finished(TaskId task, TaskState state);
  /// Call this once the attempts of an earlier coordinator have been adopted.
  void interrupt_unadopted();

  /// Gives nothing for a task that is no submitted job.
  std::optional<std::string> command_of(TaskId task) const;
  bool has_growth() const;
  bool has_active_job() const;
  void grow(Workflow& whole);

 private:
  struct One {
    One(RunContext& context, const CaptureSite& site, WholeTaskId task, std::vector<TaskId> tasks,
        Admit admit)
        : run(context, site, task, std::move(tasks)),
          intake(context, site, run, std::move(admit)),
          calls(context, run, intake) {}

    DriverRun run;
    JobIntake intake;
    CallHandler calls;
  };
  struct Job {
    One* driver = nullptr;
    std::size_t place = 0;
  };

  void restore(TaskId driver, const std::unordered_map<std::string_view, TaskId>& captured);
  std::string find_deadlock() const;
  void index_tasks(One& driver, std::size_t first);
  One* driver_at(TaskId task);
  /// Gives a null driver for a task that is no captured job.
  Job job_at(TaskId task) const;

  RunContext* run_;
  const CaptureSite* site_;
  std::list<One> drivers_;
  /// Both go by the tasks' ids in the whole workflow.
  std::unordered_map<TaskId, One*> by_task_;
  std::unordered_map<TaskId, Job> jobs_;
  Seconds next_tick_{0};
  /// What the last look found. It counts once the next has found the same.
  std::string suspected_deadlock_;
  std::string deadlock_;
};

}  // namespace weft
