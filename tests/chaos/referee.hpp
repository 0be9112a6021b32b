#pragma once

#include <set>

#include "runtime/journal/records.pb.h"
#include "tests/chaos/cast.hpp"
#include "tests/chaos/world.hpp"
#include "weft/status/run_status.hpp"

namespace weft::test {

/// Sees every process and every record, and throws when one breaks a promise. It takes nothing from the
/// engine.
class Referee {
 public:
  explicit Referee(World& world) : world_(&world) {}

  /// Before any record that names its tasks.
  void on_workflow(const Workflow& whole);
  /// By the number that the coordinator has for it.
  TaskId task_numbered(std::uint32_t number) const { return numbered_.at(number); }
  const Cast::Member& member(TaskId task) const { return cast_[task]; }

  /// Gives the process's number. The disk is its node's.
  int on_process_started(TaskId task, const wire::StartTask& order, const Contents& disk);
  /// Whether it had all its inputs, which only a vanished file may prevent.
  bool on_process_ended(TaskId task, const Contents& disk, bool succeeds);
  /// That of the source which it read, itself or through its inputs.
  int edition_of(int process) const { return editions_.at(process); }
  void on_process_killed(TaskId task) { tasks_[task].process = 0; }
  void on_copy_vanished(const std::string& path) { vanished_.insert(path); }

  /// `end` is how many writes the record of results has had by then.
  void on_record(const journal::Record& record, std::size_t end);
  /// The record of results was cut to this length, and the coordinator's agents are gone.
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
    Contents inputs_at_start;
    std::vector<Event> recorded;
    /// Those of before a resume that may yet find it up to date.
    std::vector<Event> in_doubt;
    int failures = 0;
    bool was_declined_before = false;
    bool was_refused = false;
    bool was_declined = false;
    int losses = 0;
    bool has_given_up = false;
    /// Since its last success, in the coordinator's view.
    NodeId node{};
    bool has_lost_node = false;
    /// As the journal has it, across resumes.
    TaskState state = TaskState::pending;
    /// The last that has ended with the loop to go on, even if its record was lost.
    std::uint32_t iterations = 0;
  };

  int accepted(TaskId task) const {
    return tasks_[task].recorded.empty() ? 0 : tasks_[task].recorded.back().process;
  }
  bool was_ever_accepted(TaskId task) const;
  /// Those that it must find, with what they must hold.
  Contents due_inputs_of(TaskId task) const;
  std::optional<Content> content_of(const std::string& path, const Contents& disk) const;
  /// Once a record or a report is lost, an equal file of another process may stand.
  bool is_same(const std::optional<Content>& found, const Content& due) const;
  int due_edition_of(TaskId task) const;
  bool has_reason_to_run_again(TaskId task) const;
  void on_rerun_decision(TaskId task, const journal::Planned::Task& planned);
  void on_plan(const journal::Planned& plan);
  void on_attempt_started(const journal::AttemptStarted& started, std::size_t end);
  void on_attempt_ended(const AttemptEnded& ended, std::size_t end);
  void on_finished(TaskId task, TaskState state);
  const std::string& name_of(TaskId task) const { return cast_[task].name; }

  // pattern_promises.cpp
  void require_called_for(TaskId task) const;
  void require_within_bounds(TaskId task, const wire::StartTask& order) const;
  void require_reason_to_skip(TaskId task) const;
  void require_ended_well(TaskId task) const;
  bool has_parent(TaskId task, EdgeKinds edge_kinds, std::initializer_list<TaskState> states) const;

  World* world_;
  Cast cast_;
  std::vector<TaskId> present_;
  PerTask<OfTask> tasks_;
  std::vector<TaskId> numbered_;
  std::set<std::string> vanished_;
  /// By process, from 1.
  std::vector<int> editions_{0};
};

}  // namespace weft::test
