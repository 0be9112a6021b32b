#include "planner/schedulers/placement/trial_placement.hpp"

namespace weft {

TrialPlacement::TrialPlacement(const Costs& costs)
    : costs_(&costs), placement_(costs), arrivals_(costs.graph().vertex_count()) {}

void TrialPlacement::update_children(TaskId task, const Slot& slot, bool on_trial) {
  const Graph& graph = costs_->graph();
  for (const Arc arc : graph.children(task)) {
    const Arrivals child = arrivals_at(arc.child);
    if (on_trial) {
      changed_.push_back(arc.child);
      before_.insert(before_.end(), child.begin(), child.end());
    }
    for (std::size_t zone = 0; zone < child.size(); ++zone) {
      child[zone].await(graph.is_join(task) ? arrivals_at(task)[zone]
                                            : Arrival::from(slot, graph.edge(arc), zone, *costs_));
    }
  }
}

void TrialPlacement::place(TaskId task, const Slot& slot) {
  if (!costs_->graph().is_join(task)) placement_.reserve(task, slot);
  update_children(task, placement_.slot(task), false);
  arrivals_[task] = std::vector<Arrival>();
}

void TrialPlacement::place_on_trial(TaskId task, const Slot& slot) {
  placement_.reserve_on_trial(task, slot);
  ++tasks_on_trial_;
  update_children(task, slot, true);
}

void TrialPlacement::roll_back_to(Mark mark) {
  for (; tasks_on_trial_ > mark.tasks; --tasks_on_trial_) placement_.end_last_trial();
  for (; changed_.size() > mark.changes; changed_.pop_back()) {
    std::vector<Arrival>& arrivals = arrivals_[changed_.back()];
    std::ranges::copy(std::span(before_).last(arrivals.size()), arrivals.begin());
    before_.resize(before_.size() - arrivals.size());
  }
}

}  // namespace weft
