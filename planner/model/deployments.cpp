#include "planner/model/deployments.hpp"

namespace weft {

Deployments::Deployments(const Costs& costs) : costs_(&costs) {
  const IdVector<StepId, Step>& steps = costs.workflow().steps;
  std::map<std::string, std::size_t> known;
  for (const StepId step : steps.ids()) {
    const std::optional<Setup>& setup = steps[step].rules().setup;
    if (!setup) continue;
    numbers_.resize(steps.size());
    numbers_[step] = known.try_emplace(setup->identity(), known.size() + 1).first->second;
  }
}

Seconds Deployments::cost(TaskId task, NodeId node) const {
  const Setup* const setup = numbers_.empty() ? nullptr : costs_->workflow().setup_of(task);
  return setup == nullptr || ready_.contains(key(task, node))
             ? Seconds{0}
             : setup->time_at(costs_->platform().nodes[node].speed);
}

Seconds Deployments::ready_at(TaskId task, NodeId node) const {
  const auto ready = ready_.empty() ? ready_.end() : ready_.find(key(task, node));
  return ready == ready_.end() ? Seconds{0} : ready->second;
}

void Deployments::deploy(TaskId task, NodeId node, Seconds start) {
  if (const Seconds time = cost(task, node); time.count() > 0) ready_.emplace(key(task, node), start + time);
}

}  // namespace weft
