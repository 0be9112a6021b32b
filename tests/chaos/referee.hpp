#pragma once

#include <set>

#include "records.pb.h"
#include "weft/chaos/world.hpp"
#include "weft/model/run_status.hpp"

namespace weft::test {

/// Sees every process and every record, and throws when one breaks a promise. It takes nothing from the
/// engine.
class Referee {
 public:
  explicit Referee(World& world);

  TaskId task_named(const std::string& name) const { return by_name_.at(name); }

  /// Gives the process's number. The disk is its node's.
  int on_process_started(TaskId task, const Disk& disk);
  /// Whether it had all its inputs, which only a vanished file may prevent.
  bool on_process_ended(TaskId task, const Disk& disk, bool succeeds);
  void on_process_killed(TaskId task) { tasks_[task].process = 0; }
  void on_copy_vanished(const std::string& path) { vanished_.insert(path); }

  /// `end` is the journal's length with the record.
  void on_record(const journal::Record& record, std::size_t end);
  /// The journal was cut to this length, and its coordinator's agents are gone.
  void on_takeover(std::size_t length);
  void on_run_succeeded() const;
  void require_nothing_running() const;

 private:
  struct Event {
    std::size_t end;
    /// The process whose success was accepted, or zero for the start of an attempt.
    int process;
  };
  struct OfTask {
    int process = 0;
    int last_success = 0;
    Disk inputs_at_start;
    std::vector<Event> recorded;
    int failures = 0;
    int losses = 0;
    bool has_given_up = false;
    /// Since its last success, in the coordinator's view.
    NodeId node{};
    bool has_lost_node = false;
  };

  int accepted(TaskId task) const {
    return tasks_[task].recorded.empty() ? 0 : tasks_[task].recorded.back().process;
  }
  bool was_ever_accepted(TaskId task) const;
  Disk inputs_of(TaskId task, const Disk& disk) const;
  bool has_reason_to_run_again(TaskId task) const;
  void on_attempt_ended(const journal::AttemptEnded& ended, std::size_t end);
  const std::string& name_of(TaskId task) const { return workflow_->tasks[task].name; }

  World* world_;
  const Workflow* workflow_;
  std::map<std::string, TaskId> by_name_;
  IdVector<FileId, std::vector<TaskId>> readers_;
  PerTask<OfTask> tasks_;
  std::vector<TaskId> numbered_;
  std::set<std::string> vanished_;
  int processes_ = 0;
};

}  // namespace weft::test
