#include "planner/engine/recovery.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

namespace weft::engine {

void Recovery::on_node_lost(NodeId node, std::span<const TaskId> spared) {
  stop_gangs_on(node, spared);
  state_->health.on_lost(node);
  state_->loops.on_node_lost(node, state_->nodes.running_on(node));
  for (const FileId file : state_->stager.lose(node)) {
    const TaskId writer = state_->workflow().files[file].writer.value_or(TaskId{});
    files_on_lost_nodes_[node].emplace_back(file, Attempt{writer, state_->tasks[writer].attempts});
  }
  state_->replan_trigger.on_disruption(fmt::format("{} was lost", state_->node(node).name));
  ready_->invalidate_queues();
}

void Recovery::stop_gangs_on(NodeId node, std::span<const TaskId> spared) {
  for (const NodeId first : state_->costs->nodes()) {
    for (const TaskId task : state_->nodes.running_on(first)) {
      if (std::ranges::count(state_->queues.partners_of(task), node) > 0 &&
          std::ranges::count(spared, task) == 0)
        state_->stop_attempt(task);
    }
  }
}

void Recovery::on_node_rejoined(NodeId node, bool kept_files) {
  state_->health.on_rejoined(node);
  for (const auto& [file, attempt] : std::exchange(files_on_lost_nodes_[node], {})) {
    if (!kept_files) break;
    const TaskTable::Entry& writer = state_->tasks[attempt.task];
    if (writer.result_is_valid && writer.attempts == attempt.number) {
      state_->stager.restore_copy(file, node);
    } else {
      state_->commands.emplace_back(RemoveFile{file, node});
    }
  }
  state_->replan_trigger.on_disruption(fmt::format("{} is back", state_->node(node).name));
  ready_->invalidate_queues();
}

void Recovery::on_node_given_back(NodeId node, Seconds now) {
  state_->spending.on_node_given_back(node, state_->node(node), now);
  state_->health.on_lost(node);
  state_->stager.lose(node);
  ready_->invalidate_queues();
}

void Recovery::on_job_gone_from(NodeId node) {
  if (state_->stager.has_part_in_files(node)) ready_->invalidate_queues();
  state_->health.on_lost(node);
  state_->loops.on_node_lost(node, {});
  state_->stager.lose(node);
  state_->retries.forget_node(node);
  state_->estimator.forget_node(node);
  files_on_lost_nodes_.erase(node);
}

void Recovery::on_transfer_ended(FileId file, NodeId node, Arrived arrived) {
  DataStager& stager = state_->stager;
  if (!stager.is_awaited(file)) return;
  if (arrived == Arrived::no_such_copy) stager.drop_source(file, node);
  // If it arrives after its last holder was lost, it need not be made again after all.
  const bool is_rescued = arrived == Arrived::yes && !stager.has_copy(file);
  if (arrived == Arrived::no_such_copy || is_rescued) ready_->invalidate_queues();
}

void Recovery::recover(Seconds now) {
  ++count_;
  ready_->invalidate_queues();
  reopen_writers_of_lost_files();
  count_remade_parents();

  std::vector<TaskId> order = unfinished_by_priority();
  for (const TaskId task : order) {
    if (state_->tasks.is_pending(task)) state_->queues.set_stage(task, Stage::waiting);
  }
  throttles_->forget_waiting();
  placer_->reassign_all(order, now);
  state_->queues.set_order(std::move(order));
  state_->stager.place_all_again();
  ready_->rebuild_queues();
}

std::optional<FileId> Recovery::needed_lost_output(TaskId task, const PerTask<bool>& will_run) const {
  for (const FileId file : state_->workflow().tasks[task].outputs) {
    if (!state_->stager.has_copy(file) &&
        std::ranges::any_of(state_->stager.readers_of(file), [&](TaskId reader) { return will_run[reader]; }))
      return file;
  }
  return std::nullopt;
}

void Recovery::reopen_writers_of_lost_files() {
  const Graph& graph = state_->graph();
  TaskTable& tasks = state_->tasks;
  PerTask<bool> will_run(graph.vertex_count());
  // Readers come before their writers, so one pass finds the fewest tasks to run again.
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    if (graph.is_join(vertex)) {
      will_run[vertex] =
          std::ranges::any_of(graph.children(vertex), [&](Arc arc) -> bool { return will_run[arc.child]; });
      continue;
    }
    const bool has_result = tasks[vertex].result_is_valid;
    const auto lost = has_result ? needed_lost_output(vertex, will_run) : std::nullopt;
    if (lost && tasks[vertex].state == TaskState::succeeded) {
      tasks.reopen(vertex);
      state_->commands.emplace_back(ReopenTask{vertex, *lost});
    } else if (!lost && has_result && tasks.is_pending(vertex)) {
      // It was reopened earlier, and no longer needs to run.
      tasks.finish(vertex, TaskState::succeeded);
      state_->queues.set_stage(vertex, Stage::unqueued);
      state_->commands.emplace_back(FinishTask{vertex, TaskState::succeeded});
    }
    will_run[vertex] = !tasks.is_finished(vertex);
  }
  state_->stager.count_readers(will_run);
}

std::optional<TaskId> Recovery::count_remade_parents_of(TaskId vertex, const LostParents& lost_parents) {
  const Graph& graph = state_->graph();
  std::uint32_t count = 0;
  std::optional<TaskId> lost;
  for (const Edge& edge : graph.parents(vertex)) {
    const TaskTable::Entry& parent = state_->tasks[edge.parent];
    const bool is_remade = graph.is_join(edge.parent) ? parent.remade_parents > 0
                                                      : parent.has_succeeded && !has_ended(parent.state);
    count += is_remade ? 1 : 0;
    if (!lost && !graph.edge_kinds(edge).has_any(EdgeKind::end | EdgeKind::failure))
      lost = lost_parents[edge.parent];
  }
  // A running task has its inputs already, so it is blocked only if it needs another attempt.
  state_->tasks.set_remade_parents(vertex, count, lost && state_->tasks.is_running(vertex));
  return lost;
}

void Recovery::count_remade_parents() {
  const Graph& graph = state_->graph();
  LostParents lost_parents(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    const std::optional<TaskId> lost = count_remade_parents_of(vertex, lost_parents);
    if (graph.is_join(vertex)) {
      lost_parents[vertex] = lost;
      continue;
    }
    const TaskTable::Entry& entry = state_->tasks[vertex];
    if (lost && entry.state == TaskState::pending && vertex != state_->limits.last_task()) {
      flow_->finish(vertex, TaskState::blocked, lost);
      if (!entry.has_succeeded) flow_->tell_children(vertex);
    }
    if (!entry.has_succeeded) continue;
    if (entry.state == TaskState::blocked) lost_parents[vertex] = lost.value_or(vertex);
    if (entry.state == TaskState::failed || (entry.is_cancelled && entry.state == TaskState::cancelled))
      lost_parents[vertex] = vertex;
  }
}

std::vector<TaskId> Recovery::unfinished_by_priority() const {
  const TaskTable& tasks = state_->tasks;
  // The tasks that make lost files again are the most urgent.
  std::vector<TaskId> order = state_->graph().task_order();
  std::erase_if(order, [&](TaskId task) { return tasks.is_finished(task) || !tasks[task].has_succeeded; });
  std::ranges::copy_if(state_->queues.order(), std::back_inserter(order),
                       [&](TaskId task) { return !tasks.is_finished(task) && !tasks[task].has_succeeded; });
  return order;
}

}  // namespace weft::engine
