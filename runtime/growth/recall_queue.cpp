#include "runtime/growth/recall_queue.hpp"

#include <utility>

namespace weft {

RecallQueue::RecallQueue(const Workflow& whole, const Recall& recall, std::vector<ExpansionRequest> requests)
    : whole_(&whole), recall_(&recall) {
  for (ExpansionRequest& request : requests) round_.push_back({std::move(request)});
}

void RecallQueue::on_done(const Entry& entry, Added added) {
  if (!*recall_) return;
  fresh_.push_back(fragments_.size());
  fragments_.push_back(
      {entry.request.task, entry.fragment, entry.is_in_followed_iteration, std::move(added)});
}

bool RecallQueue::advance(std::size_t index) {
  OpenFragment& fragment = fragments_[index];
  const std::optional<TaskId> end_task = fragment.left.end_of_iteration;
  if (!std::exchange(fragment.has_begun, true) && end_task)
    fragment.next_iteration = (*recall_)(fragment.reader, *end_task);
  if (!fragment.is_in_followed_iteration && !fragment.next_iteration) return false;
  while (fragment.unfinished == 0 && fragment.next_group < fragment.left.groups.size()) {
    for (const TaskId task : fragment.left.groups[fragment.next_group++]) {
      // A sweep may have been expanded with the one that it follows.
      auto recorded = whole_->expansions.contains(task) ? (*recall_)(fragment.reader, task) : std::nullopt;
      if (!recorded) continue;
      round_.push_back({{task, std::move(*recorded)}, index, true});
      ++fragment.unfinished;
    }
  }
  if (fragment.unfinished == 0 && end_task && fragment.next_iteration) {
    round_.push_back(
        {{*end_task, std::move(*fragment.next_iteration)}, index, fragment.is_in_followed_iteration});
    fragment.next_iteration.reset();
    ++fragment.unfinished;
  }
  return fragment.unfinished > 0;
}

std::vector<RecallQueue::Entry> RecallQueue::take_round() {
  for (std::size_t index : std::exchange(fresh_, {})) {
    while (!advance(index)) {
      const std::optional<std::size_t> outer = fragments_[index].outer;
      if (!outer || --fragments_[*outer].unfinished > 0) break;
      index = *outer;
    }
  }
  return std::exchange(round_, {});
}

}  // namespace weft
