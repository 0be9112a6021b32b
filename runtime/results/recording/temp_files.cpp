#include "runtime/results/recording/temp_files.hpp"

#include <algorithm>
#include <ranges>

namespace weft {

bool TempFiles::is_kept_for(const Edge& edge) const {
  const Workflow& workflow = results_->workflow();
  if (workflow.graph.is_join(edge.parent) || edge.local.files > 0) return true;
  return !workflow.graph.is_join(edge.child) && workflow.tasks[edge.child].role == Role::subworkflow_end &&
         workflow.graph.edge_kinds(edge).has_any(EdgeKind::input);
}

std::vector<FileId> TempFiles::inputs_of(TaskId vertex) const {
  const Workflow& workflow = results_->workflow();
  std::vector<FileId> inputs = workflow.own_inputs(vertex);
  if (const auto expansion = workflow.expansions.find(vertex); expansion != workflow.expansions.end())
    std::ranges::copy(expansion->second.wanted, std::back_inserter(inputs));
  return inputs;
}

void TempFiles::count_readers() {
  const Workflow& workflow = results_->workflow();
  const Graph& graph = workflow.graph;
  if (std::ranges::none_of(workflow.files, &File::is_temp)) return;
  reasons_to_keep_ = PerTask<std::size_t>(graph.vertex_count());
  readers_left_ = IdVector<FileId, std::size_t>(workflow.files.size());
  has_ended_.resize(workflow.tasks.size());
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    if (!graph.is_join(vertex)) {
      has_ended_[vertex] = (*ends_)[vertex].has_succeeded() || (*ends_)[vertex].state == TaskState::skipped;
      reasons_to_keep_[vertex] += has_ended_[vertex] ? 0 : 1;
      note_links_of(vertex, false);
    }
    if (reasons_to_keep_[vertex] == 0) continue;
    for (const FileId file : inputs_of(vertex)) ++readers_left_[file];
    for (const Edge& edge : graph.parents(vertex)) reasons_to_keep_[edge.parent] += is_kept_for(edge) ? 1 : 0;
  }
}

void TempFiles::on_ended(TaskId task) {
  const bool is_done = (*ends_)[task].has_succeeded() || (*ends_)[task].state == TaskState::skipped;
  if (reasons_to_keep_.empty() || !is_done || has_ended_[task]) return;
  has_ended_[task] = true;
  note_links_of(task, false);
  count_down(task);
}

void TempFiles::count_down(TaskId first) {
  for (std::vector<TaskId> vertices{first}; !vertices.empty();) {
    const TaskId vertex = vertices.back();
    vertices.pop_back();
    if (--reasons_to_keep_[vertex] > 0) continue;
    for (const FileId file : inputs_of(vertex)) {
      if (--readers_left_[file] == 0) remove(file);
    }
    for (const Edge& edge : results_->workflow().graph.parents(vertex)) {
      if (is_kept_for(edge)) vertices.push_back(edge.parent);
    }
  }
}

void TempFiles::note_links_of(TaskId task, bool lasting_only) {
  const Workflow& workflow = results_->workflow();
  const results::Result* const result = (*ends_)[task].has_succeeded() ? results_->latest(task) : nullptr;
  for (const FileId id : result == nullptr ? std::span<const FileId>() : workflow.tasks[task].outputs) {
    const files::Output* const output = output_in(*result, workflow.files[id].path);
    if (output == nullptr || (lasting_only && workflow.files[id].is_temp)) continue;
    for (const files::FileState& file : output->files()) {
      if (file.kind() != files::FileState::LINK) continue;
      for (const FoundFile& reached : files_of_input(results_->disk(), file.path(), false))
        linked_.insert(reached.info.inode);
    }
  }
}

void TempFiles::remove_all() {
  if (reasons_to_keep_.empty()) return;
  linked_.clear();
  for (const TaskId task : results_->workflow().tasks.ids()) note_links_of(task, true);
  for (const FileId file : results_->workflow().files.ids()) remove(file);
}

void TempFiles::remove(FileId id) {
  const File& file = results_->workflow().files[id];
  if (!file.is_temp || file.is_superseded || !file.writer || !(*ends_)[*file.writer].has_succeeded() ||
      !results_->writers_of(file.path).outer.empty())
    return;
  const std::vector<Record::Owner> owners = results_->record().owners_under(file.path);
  // In reverse order, a folder comes after its contents.
  for (const auto& [result, state] : std::views::reverse(owners)) {
    const auto now = results_->disk().stat(state->path());
    if (!now || state->origin() != files::FileState::TASK || linked_.contains(now->inode)) continue;
    const bool has_lost_target =
        now->is_link && now->kind == FileInfo::Kind::other && state->kind() == files::FileState::LINK;
    if (has_lost_target || results_->digests().is_unchanged(*state, *now))
      results_->disk().remove(state->path());
  }
}

}  // namespace weft
