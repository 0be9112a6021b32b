#include "runtime/results/result_check.hpp"

#include <algorithm>

#include "runtime/resume/rerun_decision.hpp"

namespace weft {

using results::Result;
using Files = ChangeFinder::Files;

/// A later job of the same run does not force a task again.
bool ResultCheck::is_forced(TaskId task, const Result& result) {
  return results_->selection().is_forced(task) && !results_->is_of_this_round(result);
}

std::string ResultCheck::lack_of_result(TaskId task) {
  const Result* const result_by_name = results_->scope().resumes ? results_->result_by_name(task) : nullptr;
  const std::string change =
      result_by_name == nullptr ? "" : changes_.change_of_definition(task, *result_by_name);
  return change.empty() ? std::string(kNoResultYet) : change;
}

std::string ResultCheck::change_of(TaskId task, const Result& result, Files files) {
  std::string change = changes_.change_of_definition(task, result);
  if (!change.empty()) return change;
  const std::vector<Upstream::Item> items = upstream_.items_of(task);
  if (results_->is_of_this_round(result)) {
    // A parent that has only made a lost file again changes nothing.
    const bool has_newer = std::ranges::any_of(
        items, [&](const Upstream::Item& item) { return item.executed > result.ended(); });
    return has_newer ? changes_.change_upstream(task, result, items) : "";
  }
  change = changes_.change_upstream(task, result, items);
  if (change.empty() && files != Files::fixed) change = changes_.change_of_input_list(task, result);
  return change.empty() ? changes_.change_of_environment(task, result, files) : change;
}

std::string ResultCheck::change_under_way(TaskId task, const Result& result) {
  std::string change = changes_.change_of_definition(task, result);
  if (change.empty()) change = changes_.change_upstream(task, result, upstream_.items_of(task));
  return change.empty() ? changes_.change_of_environment(task, result, Files::but_new) : change;
}

std::string ResultCheck::reason_to_start_over(TaskId task) {
  const Result* const result = results_->latest(task);
  if (result == nullptr || results_->is_of_this_round(*result)) return {};
  return is_forced(task, *result) ? results_->selection().reason_for_forcing(task)
                                  : change_under_way(task, *result);
}

std::optional<int> ResultCheck::progress_of(TaskId task, const Result& result) {
  const Workflow& workflow = results_->workflow();
  const auto is_updated = [&](FileId file) { return workflow.files[file].is_updated; };
  const auto is_made_afresh = [&](FileId file) {
    return is_updated(file) &&
           std::ranges::any_of(results_->writers_of(workflow.files[file].path).makers, [&](FileId made) {
             const Result* const maker = results_->latest(workflow.files[made].writer.value_or(task));
             return maker != nullptr && maker->written() > result.ended();
           });
  };
  const std::vector<FileId>& outputs = workflow.tasks[task].outputs;
  if (std::ranges::any_of(outputs, is_made_afresh) || !are_outputs_present(results_->disk(), result))
    return std::nullopt;
  if (!workflow.rules_of(task).loops()) {
    const bool is_same = std::ranges::any_of(outputs, is_updated) && change_under_way(task, result).empty();
    return is_same ? std::optional(0) : std::nullopt;
  }
  const auto iterations = static_cast<int>(result.iterations());
  const bool can_resume = iterations > 0 && iterations < workflow.rules_of(task).most_iterations &&
                          !workflow.has_local_output(task);
  return can_resume && change_of(task, result, Files::but_new).empty() ? std::optional(iterations)
                                                                       : std::nullopt;
}

ResultCheck::Finding ResultCheck::examine(TaskId task, bool is_past) {
  const Result* const result = results_->usable(task);
  if (result == nullptr) return {lack_of_result(task)};
  if (is_forced(task, *result)) return {results_->selection().reason_for_forcing(task)};
  const bool is_work = results_->workflow().tasks[task].role == Role::work;
  Finding finding;
  if (is_work && (result->state() == Result::UNFINISHED || result->state() == Result::FAILED))
    finding.resumes_after = progress_of(task, *result);
  finding.change = result->state() == Result::UNFINISHED
                       ? "it had not finished"
                       : change_of(task, *result, is_past ? Files::fixed : Files::all);
  if (is_work && finding.change.empty() && result->state() == Result::SUCCEEDED)
    finding.outputs = check_outputs(*results_, task, *result, is_saved_, is_past);
  return finding;
}

std::string ResultCheck::own_reason_to_run(TaskId task) {
  const Result* const result = results_->usable(task);
  if (result == nullptr) return lack_of_result(task);
  if (is_forced(task, *result)) return results_->selection().reason_for_forcing(task);
  if (result->state() == Result::UNFINISHED) return "it had not finished";
  if (result->state() == Result::FAILED) return "it failed";
  std::string change = changes_.change_of_definition(task, *result);
  if (!change.empty() || results_->is_of_this_round(*result)) return change;
  change = changes_.change_of_environment(task, *result, Files::all);
  const bool has_outputs =
      result->state() == Result::SUCCEEDED && results_->workflow().tasks[task].role == Role::work;
  return change.empty() && has_outputs ? check_outputs(*results_, task, *result, is_saved_, false).fault
                                       : change;
}

}  // namespace weft
