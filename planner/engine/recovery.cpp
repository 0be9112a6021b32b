#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "planner/engine/engine.hpp"

namespace weft {

void Engine::on_node_lost(NodeId node) {
  stop_gangs_on(node);
  health_.on_lost(node);
  std::erase_if(iterations_, [&](const auto& entry) { return entry.second.state_on == node; });
  for (const FileId file : stager_.lose(node)) {
    const TaskId writer = costs_->workflow().files[file].writer.value_or(TaskId{});
    nodes_[node].held.emplace_back(file, Attempt{writer, tasks_[writer].attempts});
  }
  replan_trigger_.on_disruption(fmt::format("{} was lost", costs_->platform().nodes[node].name));
  needs_recovery_ = true;
}

void Engine::on_node_rejoined(NodeId node, bool kept_files) {
  health_.on_rejoined(node);
  for (const auto& [file, attempt] : std::exchange(nodes_[node].held, {})) {
    if (!kept_files) break;
    if (tasks_[attempt.task].result_is_valid && tasks_[attempt.task].attempts == attempt.number) {
      stager_.restore_copy(file, node);
    } else {
      commands_.emplace_back(RemoveFile{file, node});
    }
  }
  replan_trigger_.on_disruption(fmt::format("{} is back", costs_->platform().nodes[node].name));
  needs_recovery_ = true;
}

std::optional<FileId> Engine::lost_output_needed(TaskId task, const PerTask<bool>& will_run) const {
  for (const FileId file : costs_->workflow().tasks[task].outputs) {
    if (!stager_.has_copy(file) &&
        std::ranges::any_of(stager_.readers_of(file), [&](TaskId reader) { return will_run[reader]; }))
      return file;
  }
  return std::nullopt;
}

/// Readers come before their writers, so one pass finds the fewest. It also closes those that are no longer
/// needed.
void Engine::reopen_writers_of_lost_files() {
  const Graph& graph = costs_->graph();
  PerTask<bool> will_run(graph.vertex_count());
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    TaskProgress& progress = tasks_[vertex];
    if (graph.is_join(vertex)) {
      will_run[vertex] =
          std::ranges::any_of(graph.children(vertex), [&](Arc arc) -> bool { return will_run[arc.child]; });
      progress.state = TaskState::pending;
      continue;
    }
    const auto lost = progress.result_is_valid ? lost_output_needed(vertex, will_run) : std::nullopt;
    if (lost && progress.state == TaskState::succeeded) {
      progress.state = TaskState::pending;
      ++unfinished_;
      commands_.emplace_back(ReopenTask{vertex, *lost});
    } else if (!lost && progress.result_is_valid && progress.state == TaskState::pending) {
      progress.state = TaskState::succeeded;
      queues_.set_stage(vertex, Stage::unqueued);
      --unfinished_;
      commands_.emplace_back(FinishTask{vertex, TaskState::succeeded});
    }
    will_run[vertex] = !has_ended(progress.state);
  }
  stager_.count_readers(will_run);
}

/// `causes_of_block` has, for each parent, any task that could not be made again and that it stands for. It
/// gives one of those.
std::optional<TaskId> Engine::count_remade_parents_of(TaskId vertex,
                                                      const PerTask<std::optional<TaskId>>& causes_of_block) {
  const Graph& graph = costs_->graph();
  tasks_[vertex].remade_parents = 0;
  std::optional<TaskId> cause_of_block;
  for (const Edge& edge : graph.parents(vertex)) {
    const TaskProgress& parent = tasks_[edge.parent];
    const bool is_remade = graph.is_join(edge.parent) ? parent.remade_parents > 0
                                                      : parent.has_succeeded && !has_ended(parent.state);
    tasks_[vertex].remade_parents += is_remade ? 1 : 0;
    if (!cause_of_block && !graph.edge_kinds(edge).has_any(EdgeKind::end | EdgeKind::failure))
      cause_of_block = causes_of_block[edge.parent];
  }
  return cause_of_block;
}

/// It also blocks what needs a task that could not be made again.
void Engine::count_remade_parents() {
  const Graph& graph = costs_->graph();
  PerTask<std::optional<TaskId>> causes_of_block(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    TaskProgress& progress = tasks_[vertex];
    const std::optional<TaskId> cause_of_block = count_remade_parents_of(vertex, causes_of_block);
    if (cause_of_block && progress.state == TaskState::pending && !graph.is_join(vertex) && vertex != last_) {
      finish(vertex, TaskState::blocked, cause_of_block);
      if (!progress.has_succeeded) tell_children(vertex);
    }
    // Should it be put back, this has another recovery block it.
    if (cause_of_block && progress.state == TaskState::running) ++progress.remade_parents;
    if (graph.is_join(vertex)) causes_of_block[vertex] = cause_of_block;
    if (progress.has_succeeded && progress.state == TaskState::blocked)
      causes_of_block[vertex] = cause_of_block.value_or(vertex);
    if (progress.has_succeeded && progress.state == TaskState::failed) causes_of_block[vertex] = vertex;
  }
}

/// Works everything out afresh from the tasks' states and the copies that are left. That takes a pass over
/// the workflow, and is right however faults combine.
void Engine::recover(Seconds now) {
  needs_recovery_ = has_recovered_ = true;
  reopen_writers_of_lost_files();
  count_remade_parents();
  needs_recovery_ = false;

  // What is made again is the most urgent.
  std::vector<TaskId> order = costs_->graph().task_order();
  std::erase_if(order,
                [&](TaskId task) { return has_ended(tasks_[task].state) || !tasks_[task].has_succeeded; });
  std::ranges::copy_if(queues_.order(), std::back_inserter(order), [&](TaskId task) {
    return !has_ended(tasks_[task].state) && !tasks_[task].has_succeeded;
  });
  for (const TaskId task : order) {
    if (tasks_[task].state == TaskState::pending) queues_.set_stage(task, Stage::waiting);
  }
  reopen_throttles();
  reassign_all(order, now);
  queues_.set_order(std::move(order));
  stager_.place_all_again();

  unplaced_.clear();
  for (const TaskId task : queues_.order()) {
    if (is_ready(task)) release(task);
  }
  for (const NodeId node : nodes_.ids()) mark_dirty(node);
}

/// Running the task again would change files under their readers.
bool Engine::are_outputs_in_use(TaskId task) const {
  const Graph& graph = costs_->graph();
  const auto is_running = [&](Arc arc) { return tasks_[arc.child].state == TaskState::running; };
  return stager_.is_sending(workflow().tasks[task].outputs) ||
         std::ranges::any_of(graph.children(task), [&](Arc arc) {
           if (graph.edge(arc).all.files == 0) return false;
           return graph.is_join(arc.child) ? std::ranges::any_of(graph.children(arc.child), is_running)
                                           : is_running(arc);
         });
}

}  // namespace weft
