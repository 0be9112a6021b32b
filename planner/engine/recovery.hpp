#pragma once

#include "planner/engine/task_flow.hpp"

namespace weft::engine {

/// Repairs the run after a node or a file is lost or is back. It works everything out afresh from the tasks'
/// states and the copies of files that are left. That takes a pass over the workflow, but is right however
/// faults combine.
class Recovery {
 public:
  Recovery(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles, TaskFlow& flow)
      : state_(&state), placer_(&placer), ready_(&ready), throttles_(&throttles), flow_(&flow) {}

  void on_node_lost(NodeId node, std::span<const TaskId> spared);
  void on_node_rejoined(NodeId node, bool kept_files);
  void on_node_given_back(NodeId node, Seconds now);
  /// Forgets all about a node whose further job has ended, as the next job gets another machine.
  void on_job_gone_from(NodeId node);
  /// Call this before the stager hears of the transfer.
  void on_transfer_ended(FileId file, NodeId node, Arrived arrived);

  /// Reopens the writers of lost files, moves tasks off nodes that are out of use, and rebuilds the queues.
  void recover(Seconds now);
  /// How often it has recovered. A plan that was begun before the last time is out of date.
  std::size_t count() const { return count_; }

 private:
  /// By vertex, a task that could not make a lost file again and that the vertex depends on.
  using LostParents = PerTask<std::optional<TaskId>>;

  void stop_gangs_on(NodeId node, std::span<const TaskId> spared);
  std::optional<FileId> needed_lost_output(TaskId task, const PerTask<bool>& will_run) const;
  void reopen_writers_of_lost_files();
  /// Gives a lost parent of the vertex, if it has one.
  std::optional<TaskId> count_remade_parents_of(TaskId vertex, const LostParents& lost_parents);
  /// It also blocks the tasks that need a file which cannot be made again.
  void count_remade_parents();
  std::vector<TaskId> unfinished_by_priority() const;

  EngineState* state_;
  Placer* placer_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  TaskFlow* flow_;
  /// For each lost node, the files that it held and the attempts that wrote them.
  std::map<NodeId, std::vector<std::pair<FileId, Attempt>>> files_on_lost_nodes_;
  std::size_t count_ = 0;
};

}  // namespace weft::engine
