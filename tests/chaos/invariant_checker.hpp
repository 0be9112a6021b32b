#pragma once

#include <set>

#include "runtime/journal/records.pb.h"
#include "tests/chaos/pattern_checker.hpp"
#include "tests/chaos/task_catalog.hpp"
#include "tests/chaos/task_history.hpp"
#include "tests/chaos/world.hpp"

namespace weft::test {

/// Sees every process and every journal record, and throws when one violates an invariant. It shares no code
/// with the engine, so a mistake there cannot hide itself.
class InvariantChecker {
 public:
  explicit InvariantChecker(World& world) : world_(&world), patterns_(catalog_, tasks_, *world.tally) {}
  InvariantChecker(const InvariantChecker&) = delete;
  InvariantChecker& operator=(const InvariantChecker&) = delete;

  /// Call this before passing on any record that names the workflow's tasks.
  void on_workflow(const Workflow& whole);
  /// Turns a coordinator's number for a task into the catalog's. An order may arrive after its sender has
  /// died.
  TaskId task_numbered(int coordinator, std::uint32_t number) const {
    return (coordinator == coordinator_ ? numbered_ : earlier_numberings_.at(coordinator)).at(number);
  }
  const TaskCatalog::Entry& entry(TaskId task) const { return catalog_[task]; }

  /// Returns a number for the process. `disk` is the local disk of its node.
  int on_process_started(TaskId task, NodeId node, const wire::StartTask& order, const Contents& disk);
  /// Returns whether it had all its inputs. It may lack only a file that has vanished.
  bool on_process_ended(TaskId task, NodeId node, const Contents& disk, bool succeeds);
  /// The version of the user's source file that the process read, directly or through its inputs.
  int source_version_of(int process) const { return source_versions_.at(process); }
  void on_process_killed(TaskId task, NodeId node) { tasks_[task].processes.erase(node); }
  void on_copy_vanished(const std::string& path) { vanished_.insert(path); }

  /// `record_writes` is how many writes the record of results has had so far.
  void on_record(const journal::Record& record, std::size_t record_writes);
  void on_local_disk_lost(NodeId node);
  /// A new coordinator starts. Unless it takes the old one's agents over, their tasks must be gone.
  void on_takeover(int coordinator, bool takes_agents_over);
  void on_run_succeeded() const;
  void require_nothing_running() const;

 private:
  int accepted(TaskId task) const { return tasks_[task].accepted_process(); }
  bool was_ever_accepted(TaskId task) const { return tasks_[task].was_ever_accepted(); }
  /// The files that the task must find when it starts, with what each must hold.
  Contents expected_inputs_of(TaskId task) const;
  std::optional<Content> content_of(const std::string& path, const Contents& disk) const;
  /// Once a record or a report has been lost, equal bytes from another process are accepted too.
  bool is_same(const std::optional<Content>& found, const Content& expected) const;
  int expected_source_version_of(TaskId task) const;
  bool has_reason_to_run_again(TaskId task) const;
  void on_rerun_decision(TaskId task, const journal::Planned::Task& planned);
  void on_plan(const journal::Planned& plan);
  void on_attempt_started(const journal::AttemptStarted& started, std::size_t record_writes);
  void on_attempt_ended(const AttemptEnded& ended, std::size_t record_writes);
  void on_finished(TaskId task, TaskState state);
  const std::string& name_of(TaskId task) const { return catalog_[task].name; }

  World* world_;
  TaskCatalog catalog_;
  PerTask<TaskHistory> tasks_;
  PatternChecker patterns_;
  /// The catalog's number for each task, in the coordinator's order.
  std::vector<TaskId> numbered_;
  int coordinator_ = 0;
  std::map<int, std::vector<TaskId>> earlier_numberings_;
  std::set<std::string> vanished_;
  /// The tasks that have ended without success in this job, by their names in the run.
  std::set<std::string> given_up_;
  /// The source version of each process. Processes are numbered from 1.
  std::vector<int> source_versions_{0};
};

}  // namespace weft::test
