#include "runtime/results/resumption.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "runtime/results/loop_iterations.hpp"

namespace weft {

namespace {

/// Whether the task's glob, table or sub-workflow may be a temporary file. One that only a sweep's members
/// read does not count.
bool may_read_temp_file(const Workflow& workflow, TaskId task) {
  return std::ranges::any_of(workflow.inputs_of(task), [&](FileId id) {
    const auto may_overlap = [&](const Source& source) {
      const std::string read(fixed_start_of(source.path));
      const std::string written(fixed_start_of(workflow.files[id].path));
      return read.starts_with(written) || written.starts_with(read);
    };
    return workflow.files[id].is_temp &&
           (workflow.tasks[task].role != Role::sweep ||
            std::ranges::any_of(workflow.expansions.at(task).sources, may_overlap));
  });
}

}  // namespace

Resumption::Resumption(std::shared_ptr<Workflow> workflow, const Workspace& workspace,
                       const TaskResults::Scope& scope, RerunAssumptions assumptions, const Admit& admit)
    : workflow_(std::move(workflow)), assumptions_(std::move(assumptions)) {
  const std::optional<Workflow> as_read =
      workflow_->expansions.empty() ? std::nullopt : std::optional(*workflow_);
  while (true) {
    results_ = std::make_unique<TaskResults>(*workflow_, workspace, scope);
    if (grow(admit) || !as_read) break;
    *workflow_ = *as_read;
    expansion_inputs_.clear();
    assumptions_.empty_sweeps.clear();
    assumptions_.unexpandable.clear();
  }
  add_captured_jobs();
}

void Resumption::add_captured_jobs() {
  if (!assumptions_.add_captured_jobs) return;
  const std::size_t before = workflow_->tasks.size();
  assumptions_.ended_jobs = assumptions_.add_captured_jobs(*workflow_, decisions_);
  if (workflow_->tasks.size() == before) return;
  results_->take_new_tasks();
  Findings findings;
  decisions_ = decide_reruns(*results_, assumptions_, findings);
}

bool Resumption::grow(const Admit& admit) {
  const auto has_new_restart = [&] {
    const std::size_t known = assumptions_.restarts.size();
    assumptions_.restarts.merge(decisions_.restarts);
    return assumptions_.restarts.size() > known;
  };
  Findings findings;
  for (std::set<TaskId> tried;;) {
    decisions_ = decide_reruns(*results_, assumptions_, findings);
    if (has_new_restart()) return false;
    executed_before_joins_.clear();
    std::vector<ExpansionRequest> requests;
    for (const TaskId task : decisions_.expandable) {
      if (auto expansion_input = tried.insert(task).second ? expansion_input_of(task) : std::nullopt)
        requests.push_back({task, std::move(*expansion_input)});
    }
    if (requests.empty() && leave_out_unexpanded()) continue;
    if (requests.empty()) break;

    // An expansion that has a mistake is tried again during the run, which reports it.
    ChangeFinder changes(*results_, decisions_.ends);
    Splicing splicing = splice(*workflow_, std::move(requests), admit,
                               [&](TaskId reader, TaskId task) { return recall(reader, task, changes); });
    results_->take_new_tasks();
    for (ExpansionRequest& request : splicing.taken)
      expansion_inputs_[request.task] = std::move(request.expansion_input);
    for (const Splicing::Refusal& refusal : splicing.refused) {
      if (refusal.outcome == Outcome::declined) assumptions_.empty_sweeps.insert(refusal.task);
    }
  }
  restart_edited_loops();
  return !has_new_restart();
}

bool Resumption::leave_out_unexpanded() {
  const std::size_t known = assumptions_.unexpandable.size();
  for (const auto& [task, expansion] : workflow_->expansions) {
    // The tasks after it may yet be expanded.
    if (results_->selection().is_left_out(task) && decisions_.is_certain[task] &&
        decisions_.by_task[task].kind == RerunDecision::Kind::runs &&
        std::ranges::all_of(workflow_->graph.awaited_by(task),
                            [&](TaskId parent) { return decisions_.is_up_to_date(parent); }))
      assumptions_.unexpandable.insert(task);
  }
  return assumptions_.unexpandable.size() > known;
}

std::optional<ExpansionInput> Resumption::read_now(TaskId task) const {
  ExpansionInput expansion_input;
  for (const Source& source : workflow_->expansions.at(task).sources) {
    if (is_node_local(source.path)) return std::nullopt;
    std::optional<std::string> content =
        source.kind == Source::Kind::glob
            ? ""
            : results_->disk().read(source.path, limits::kExpansionInputBytes + 1);
    if (!content) return std::nullopt;
    for (const std::string& match : source.kind == Source::Kind::glob
                                        ? results_->disk().matches_of(source.path)
                                        : std::vector<std::string>())
      content->append(match).push_back('\0');
    if (content->size() > limits::kExpansionInputBytes) return std::nullopt;
    expansion_input.push_back(std::move(*content));
  }
  return expansion_input;
}

bool Resumption::is_newer_than_parents(TaskId task, const results::Result& result) {
  const Graph& graph = workflow_->graph;
  const auto last_executed = [&](TaskId parent) {
    if (!graph.is_join(parent)) return decisions_.ends[parent].executed;
    const auto [entry, is_new] = executed_before_joins_.try_emplace(parent);
    for (const Edge& edge : is_new ? graph.parents(parent) : std::span<const Edge>())
      entry->second = std::max(entry->second, decisions_.ends[edge.parent].executed);
    return entry->second;
  };
  return std::ranges::all_of(graph.parents(task),
                             [&](const Edge& edge) { return last_executed(edge.parent) < result.ended(); });
}

/// If anything in an iteration that another has followed must run, the whole loop starts over. So such an
/// iteration need not be decided before the next one is added.
std::optional<ExpansionInput> Resumption::recall(TaskId reader, TaskId task, ChangeFinder& changes) {
  results_->take_new_tasks();
  const results::Result* const start = results_->usable(reader);
  const results::Result* const result = results_->usable(task);
  if (start == nullptr || result == nullptr || result->state() != results::Result::HAS_READ ||
      result->ended() < start->ended() || !changes.change_of_definition(task, *result).empty())
    return std::nullopt;
  if (!results_->is_of_this_round(*result) &&
      !changes.change_of_environment(task, *result, ChangeFinder::Files::fixed).empty())
    return std::nullopt;
  return ExpansionInput(result->expansion_input().begin(), result->expansion_input().end());
}

std::optional<ExpansionInput> Resumption::expansion_input_of(TaskId task) {
  const results::Result* const result = results_->usable(task);
  const bool has_read = result != nullptr && result->state() == results::Result::HAS_READ &&
                        result->setting() == results_->signature(task).setting;
  const bool is_of_loop = workflow_->tasks[task].role != Role::sweep && workflow_->rules_of(task).loops();
  const bool may_be_gone = may_read_temp_file(*workflow_, task);
  const bool must_use_recorded = has_read && (results_->is_of_this_round(*result) || is_of_loop ||
                                              decisions_.in_ended_iterations.contains(task));
  if (auto now =
          results_->scope().resumes && !must_use_recorded && !may_be_gone ? read_now(task) : std::nullopt)
    return now;

  const bool is_local =
      std::ranges::any_of(workflow_->expansions.at(task).sources, is_node_local, &Source::path);
  if (!has_read || !(must_use_recorded || may_be_gone || is_local) || !is_newer_than_parents(task, *result))
    return std::nullopt;
  return ExpansionInput(result->expansion_input().begin(), result->expansion_input().end());
}

void Resumption::restart_edited_loops() {
  for (const auto& [end_task, expansion] : workflow_->expansions) {
    if (workflow_->tasks[end_task].role != Role::subworkflow_end) continue;
    const TaskId reader = reader_before(*workflow_, end_task);
    const auto now =
        results_->is_of_this_round(*results_->latest(reader)) ? std::nullopt : read_now(end_task);
    if (now && *now != expansion_inputs_.at(reader))
      decisions_.restarts.try_emplace(results_->signature(outermost_loop_around(*workflow_, end_task)).family,
                                      fmt::format("'{}' changed", expansion.sources.front().path));
  }
}

}  // namespace weft
