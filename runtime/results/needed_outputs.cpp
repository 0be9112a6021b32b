#include "runtime/results/needed_outputs.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft {

namespace {

using Kind = RerunDecision::Kind;

/// Works backwards from the tasks that run to the lost outputs that they need, and forwards from each remade
/// task to the children that it may affect.
class NeededOutputs {
 public:
  NeededOutputs(TaskResults& results, const RerunAssumptions& assumptions, const Findings& findings,
                Decisions& decisions)
      : results_(&results),
        workflow_(&results.workflow()),
        assumptions_(&assumptions),
        findings_(&findings),
        decisions_(&decisions),
        join_needs_(workflow_->joined_inputs.size()),
        is_join_marked_(workflow_->joined_inputs.size()) {}

  void remake_all() {
    for (const TaskId task : workflow_->tasks.ids()) {
      if (!decisions_->is_up_to_date(task)) unvisited_.push_back(task);
    }
    remake_final_outputs();
    while (!unvisited_.empty()) {
      const TaskId task = unvisited_.back();
      unvisited_.pop_back();
      need_inputs_of(task);
      mark_children_of(task);
      if (workflow_->tasks[task].role == Role::work && !workflow_->graph.is_plain()) need_other_writers(task);
    }
  }

 private:
  enum class Need : std::uint8_t { none, possible, certain };

  TaskId writer_of(FileId file) const { return workflow_->files[file].writer.value_or(TaskId{}); }

  /// Remakes the lost outputs that are wanted for their own sake, unless a later writer has replaced them.
  void remake_final_outputs() {
    IdVector<FileId, bool> is_read(workflow_->files.size());
    for (const TaskId vertex : workflow_->graph.vertices()) {
      for (const FileId file : workflow_->own_inputs(vertex)) is_read[file] = true;
    }
    for (const auto& [task, lost] : decisions_->lost) {
      const bool is_of_this_round = results_->is_of_this_round(*results_->latest(task));
      for (const FileId id : lost) {
        const File& file = workflow_->files[id];
        if (is_node_local(file.path) || file.is_superseded || (is_of_this_round && is_read[id]) ||
            is_accounted_for(id))
          continue;
        remake(task, fmt::format("its output '{}' is gone", file.path), true);
      }
    }
  }

  /// Whether the file is temporary, or a task that wrote it later is responsible for it.
  bool is_accounted_for(FileId id) const {
    const TaskResults::Writers& writers = results_->writers_of(workflow_->files[id].path);
    const auto has_it = [&](FileId other) {
      const TaskId task = writer_of(other);
      const results::Result* const result = results_->latest(task);
      const bool is_later = result != nullptr && result->ended() > results_->latest(writer_of(id))->ended();
      return workflow_->files[other].is_temp ||
             (is_later && (!decisions_->is_up_to_date(task) || decisions_->ends[task].has_succeeded()));
    };
    return std::ranges::any_of(writers.makers, has_it) || std::ranges::any_of(writers.updaters, has_it);
  }

  void remake(TaskId task, std::string reason, bool is_certain) {
    RerunDecision& decision = decisions_->by_task[task];
    if (decision.kind != Kind::up_to_date && (!is_certain || decisions_->is_certain[task])) return;
    if (decision.kind == Kind::up_to_date) decision.kind = Kind::remakes;
    decision.reason = std::move(reason);
    decisions_->is_certain[task] = is_certain;
    unvisited_.push_back(task);
  }

  void need(FileId id, TaskId reader) {
    const auto lost =
        workflow_->files[id].writer ? decisions_->lost.find(writer_of(id)) : decisions_->lost.end();
    if (lost == decisions_->lost.end() || std::ranges::count(lost->second, id) == 0) return;
    const bool is_certain = decisions_->is_certain[reader];
    remake(
        lost->first,
        fmt::format("its output '{}' {}, and {} {} it", workflow_->files[id].path,
                    results_->disk().stat(workflow_->files[id].path) ? "has been written since" : "is gone",
                    workflow_->tasks[reader].name, is_certain ? "needs" : "may need"),
        is_certain);
  }

  /// A reader of a file that several tasks write needs only the last one's.
  void need_input(FileId id, TaskId reader) {
    const File& file = workflow_->files[id];
    if (workflow_->graph.is_plain() || !file.writer || is_node_local(file.path)) return need(id, reader);
    const auto owner = results_->record().owner_of(file.path);
    const auto last = owner ? results_->task_of(*owner->result) : std::nullopt;
    if (!last || last == file.writer || file.is_temp) need(id, reader);
  }

  void need_inputs_of(TaskId task) {
    const Graph& graph = workflow_->graph;
    for (const FileId file : workflow_->own_inputs(task)) need_input(file, task);
    if (const auto expansion = workflow_->expansions.find(task); expansion != workflow_->expansions.end()) {
      for (const FileId file : expansion->second.wanted) need_input(file, task);
    }
    const Need need = decisions_->is_certain[task] ? Need::certain : Need::possible;
    for (const Edge& edge : graph.parents(task)) {
      if (!graph.is_join(edge.parent) || join_needs_[graph.number_of_join(edge.parent)] >= need) continue;
      join_needs_[graph.number_of_join(edge.parent)] = need;
      for (const FileId file : workflow_->own_inputs(edge.parent)) need_input(file, task);
    }
  }

  /// An update needs the file made afresh unless the update was interrupted, and a fresh file needs every
  /// update again.
  void need_other_writers(TaskId task) {
    const std::optional<ResultCheck::Finding>& finding = (*findings_)[task];
    if (finding && finding->resumes_after && decisions_->is_certain[task] && updates_any(task) &&
        !reset_updaters_.contains(task))
      return;
    for (const FileId id : workflow_->tasks[task].outputs) {
      const File& file = workflow_->files[id];
      const TaskResults::Writers& writers = results_->writers_of(file.path);
      if (is_node_local(file.path) || file.is_superseded || writers.makers.empty()) continue;
      for (const FileId maker : writers.makers) {
        if (maker != id && !workflow_->files[maker].is_superseded) need(maker, task);
      }
      for (const FileId update : file.is_updated ? std::span<const FileId>() : writers.updaters) {
        reset_updaters_.insert(writer_of(update));
        mark_affected(writer_of(update), task);
      }
    }
  }

  bool updates_any(TaskId task) const {
    return std::ranges::any_of(workflow_->tasks[task].outputs,
                               [&](FileId file) { return workflow_->files[file].is_updated; });
  }

  void mark_children_of(TaskId task) {
    const Graph& graph = workflow_->graph;
    // RerunDecider has already handled the children of the tasks that it found must run.
    const bool is_remade = decisions_->by_task[task].kind == Kind::remakes;
    if (!is_remade && !affected_by_.contains(task)) return;
    const TaskId cause = is_remade ? task : affected_by_.at(task);
    for (const Arc arc : graph.children(task)) {
      if (is_remade && !may_remake_differently(*results_, graph.edge(arc))) continue;
      if (!graph.is_join(arc.child)) {
        mark_affected(arc.child, cause);
      } else if (!is_join_marked_[graph.number_of_join(arc.child)]) {
        is_join_marked_[graph.number_of_join(arc.child)] = true;
        for (const Arc onward : graph.children(arc.child)) mark_affected(onward.child, cause);
      }
    }
  }

  /// Marks the task as one that may have to run, depending on what `cause` produces.
  void mark_affected(TaskId task, TaskId cause) {
    RerunDecision& decision = decisions_->by_task[task];
    const results::Result* const result = results_->usable(task);
    const bool has_ended = assumptions_->ended != nullptr && (*assumptions_->ended)[task].state;
    const bool is_final =
        result != nullptr && results_->is_of_this_round(*result) && !reset_updaters_.contains(task);
    if (reset_updaters_.contains(task)) decision.iterations_done = 0;
    if (decision.kind == Kind::runs || has_ended || is_final || workflow_->tasks[task].is_expanded ||
        decisions_->in_ended_iterations.contains(task) || results_->selection().is_left_out(task))
      return;
    if (decision.kind == Kind::up_to_date) decision.reason = waiting_reason(*workflow_, cause);
    decision = {Kind::runs, std::move(decision.reason)};
    decisions_->ends[task] = {};
    affected_by_[task] = cause;
    unvisited_.push_back(task);
  }

  TaskResults* results_;
  const Workflow* workflow_;
  const RerunAssumptions* assumptions_;
  const Findings* findings_;
  Decisions* decisions_;
  std::vector<TaskId> unvisited_;
  std::vector<Need> join_needs_;
  std::vector<bool> is_join_marked_;
  /// Maps each task that may have to run to the remade task that causes this.
  std::map<TaskId, TaskId> affected_by_;
  /// The tasks that update a file which is made afresh.
  std::set<TaskId> reset_updaters_;
};

}  // namespace

void remake_needed_outputs(TaskResults& results, const RerunAssumptions& assumptions,
                           const Findings& findings, Decisions& decisions) {
  NeededOutputs(results, assumptions, findings, decisions).remake_all();
}

bool may_remake_differently(const TaskResults& results, const Edge& edge) {
  const Workflow& workflow = results.workflow();
  const results::Result* const of_child =
      workflow.graph.is_join(edge.child) ? nullptr : results.usable(edge.child);
  if (of_child != nullptr && results.is_of_this_round(*of_child)) return false;
  return edge.all.files > 0 || workflow.graph.edge_kinds(edge).has_any(EdgeKind::part | EdgeKind::some_input |
                                                                       EdgeKind::spare_input);
}

std::string waiting_reason(const Workflow& workflow, TaskId cause) {
  return fmt::format("it depends on {}, which may give something new", workflow.tasks[cause].name);
}

}  // namespace weft
