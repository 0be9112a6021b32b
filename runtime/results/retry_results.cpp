#include "runtime/results/retry_results.hpp"

#include <algorithm>

#include "planner/model/dag_parts.hpp"

namespace weft {

using results::Result;

const Result* RetryResults::later_than_own(TaskId task) {
  if (!latest_) {
    auto& by_name = latest_.emplace();
    for (const Result& result : results_->record().results()) {
      std::string name = without_retries(result.task());
      // A retry declines the nodes that are done.
      if (name == result.task() || result.workflow() != results_->scope().workflow ||
          result.state() == Result::DECLINED)
        continue;
      const Result*& latest = by_name.try_emplace(std::move(name), &result).first->second;
      if (latest->ended() < result.ended()) latest = &result;
    }
  }
  const auto found = latest_->find(results_->workflow().tasks[task].name);
  if (found == latest_->end() || results_->is_of_this_round(*found->second)) return nullptr;
  const Result* const own = results_->latest(task);
  return own == nullptr || own->ended() < found->second->ended() ? found->second : nullptr;
}

std::optional<Result> RetryResults::as_own(TaskId task, const Result& later) {
  const std::vector<Upstream::Item> items = check_->upstream().items_of(task);
  const auto is_newer = [&](const Upstream::Item& item) { return item.executed > later.ended(); };
  ChangeFinder& changes = check_->changes();
  if (later.state() != Result::SUCCEEDED || results_->selection().is_forced(task) ||
      std::ranges::any_of(items, is_newer) || !changes.change_of_definition(task, later).empty() ||
      !changes.change_of_input_list(task, later).empty() ||
      !changes.change_of_environment(task, later, ChangeFinder::Files::all).empty())
    return std::nullopt;

  Result own = later;
  own.set_key(results_->signature(task).key);
  own.set_task(results_->workflow().tasks[task].name);
  own.set_step(results_->workflow().step_of(task).name);
  own.clear_dependencies();
  set_upstream(own, items);
  for (const files::Dependency& dependency : later.dependencies()) {
    if (!is_upstream(dependency)) *own.add_dependencies() = dependency;
  }
  return own;
}

}  // namespace weft
