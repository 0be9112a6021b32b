#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_set>

#include "runtime/command/stream_names.hpp"
#include "runtime/coordinator/run_context.hpp"
#include "runtime/fleet/agents.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft {

/// Tells a node all that it needs to start an attempt, and keeps count of the GPUs that this takes.
class StartOrders {
 public:
  /// The costs and the agents must outlive it.
  StartOrders(const Costs& costs, const Agents& agents, bool tasks_are_jobs);

  /// Call this after the workflow has grown.
  void take(const Costs& costs);

  /// The journal must not have this attempt yet.
  wire::StartTask make(const StartAttempt& command, const RunContext& run);
  void on_attempt_over(TaskId task);
  /// One of the task's two attempts is over, which ran on that node.
  void on_attempt_over(TaskId task, NodeId node);
  /// Each GPU is known by its node and its index there.
  std::vector<std::pair<NodeId, int>> gpus_of(TaskId task) const;
  /// Gives false if the GPU is in use.
  bool take_gpu(TaskId task, NodeId node, int index);

 private:
  void describe_batch(const BatchSettings& settings, TaskId task, wire::StartTask::Batch& batch) const;
  void add_shares(const StartAttempt& command, wire::StartTask& start);
  void add_saved_files(TaskId task, const RunContext& run, wire::StartTask& start) const;
  /// An output that lies in a declared folder is saved as part of that.
  std::string outermost_local(const std::string& path) const;

  const Costs* costs_;
  const Agents* agents_;
  bool tasks_are_jobs_;
  bool limits_gpus_ = false;
  /// It is built on first use.
  std::optional<StreamNames> stream_names_;
  /// The node-local files that pass through the run's saved folder.
  std::unordered_set<std::string_view> saved_paths_;
  std::set<FileId> read_files_;
  std::set<std::pair<NodeId, int>> busy_gpus_;
  std::multimap<TaskId, std::pair<NodeId, int>> held_gpus_;
};

}  // namespace weft
