#include "weft/results/resumption.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/model/limits.hpp"
#include "weft/results/loop_turns.hpp"

namespace weft {

Resumption::Resumption(std::shared_ptr<Workflow> workflow, const Workspace& workspace,
                       const TaskResults::Scope& scope, Premises premises, const Admit& admit)
    : workflow_(std::move(workflow)), premises_(std::move(premises)) {
  const std::optional<Workflow> as_read =
      workflow_->openings.empty() ? std::nullopt : std::optional(*workflow_);
  while (true) {
    results_ = std::make_unique<TaskResults>(*workflow_, workspace, scope);
    if (grow(admit) || !as_read) return;
    *workflow_ = *as_read;
    readings_.clear();
    premises_.empty_sweeps.clear();
  }
}

bool Resumption::grow(const Admit& admit) {
  const auto has_new_restart = [&] {
    const std::size_t known = premises_.restarts.size();
    premises_.restarts.merge(decisions_.restarts);
    return premises_.restarts.size() > known;
  };
  Findings findings;
  for (std::set<TaskId> tried;;) {
    decisions_ = decide_reruns(*results_, premises_, findings);
    if (has_new_restart()) return false;
    std::vector<TaskReading> readings;
    for (const TaskId task : decisions_.readable) {
      if (auto reading = tried.insert(task).second ? reading_of(task) : std::nullopt)
        readings.push_back({task, std::move(*reading)});
    }
    if (readings.empty()) break;

    // What has a mistake is read again during the run, which reports it.
    Splicing splicing = splice(*workflow_, std::move(readings), admit);
    results_->take_new_tasks();
    for (TaskReading& read : splicing.taken) readings_[read.task] = std::move(read.reading);
    for (const Splicing::Refusal& refusal : splicing.refused) {
      if (refusal.outcome == Outcome::declined) premises_.empty_sweeps.insert(refusal.task);
    }
  }
  restart_edited_loops();
  return !has_new_restart();
}

std::optional<Reading> Resumption::read_now(TaskId task) const {
  Reading reading;
  for (const Source& source : workflow_->openings.at(task).sources) {
    if (is_node_local(source.path)) return std::nullopt;
    std::optional<std::string> content = source.kind == Source::Kind::glob
                                             ? ""
                                             : results_->disk().read(source.path, limits::kReadingBytes + 1);
    if (!content) return std::nullopt;
    for (const std::string& match : source.kind == Source::Kind::glob
                                        ? results_->disk().matches_of(source.path)
                                        : std::vector<std::string>())
      content->append(match).push_back('\0');
    if (content->size() > limits::kReadingBytes) return std::nullopt;
    reading.push_back(std::move(*content));
  }
  return reading;
}

bool Resumption::is_newer_than_parents(TaskId task, const results::Result& result) const {
  return std::ranges::all_of(workflow_->graph.awaited_by(task), [&](TaskId parent) {
    return decisions_.ends[parent].executed < result.ended();
  });
}

std::optional<Reading> Resumption::reading_of(TaskId task) const {
  const results::Result* const result = results_->usable(task);
  const bool has_read = result != nullptr && result->state() == results::Result::HAS_READ &&
                        result->setting() == results_->signature(task).setting;
  const bool is_of_loop = workflow_->tasks[task].role != Role::lister && workflow_->rules_of(task).loops();
  const bool may_be_gone = std::ranges::any_of(workflow_->inputs_of(task),
                                               [&](FileId file) { return workflow_->files[file].is_temp; });
  const bool is_as_read = has_read && (results_->is_of_this_round(*result) || is_of_loop ||
                                       decisions_.of_ended_turns.contains(task));
  if (auto now = results_->scope().resumes && !is_as_read && !may_be_gone ? read_now(task) : std::nullopt)
    return now;

  const bool is_local =
      std::ranges::any_of(workflow_->openings.at(task).sources, is_node_local, &Source::path);
  if (!has_read || !(is_as_read || may_be_gone || is_local) || !is_newer_than_parents(task, *result))
    return std::nullopt;
  return Reading(result->reading().begin(), result->reading().end());
}

void Resumption::restart_edited_loops() {
  for (const auto& [closer, opening] : workflow_->openings) {
    if (workflow_->tasks[closer].role != Role::closer) continue;
    const TaskId reader = reader_before(*workflow_, closer);
    const auto now = results_->is_of_this_round(*results_->latest(reader)) ? std::nullopt : read_now(closer);
    if (now && *now != readings_.at(reader))
      decisions_.restarts.try_emplace(results_->signature(outermost_loop_around(*workflow_, closer)).family,
                                      fmt::format("'{}' changed", opening.sources.front().path));
  }
}

}  // namespace weft
