#include "planner/schedulers/placement/arrival_table.hpp"

namespace weft {

ArrivalTable::ArrivalTable(const Costs& costs, const Schedule& schedule)
    : costs_(&costs),
      schedule_(&schedule),
      zones_(costs.network().zone_count()),
      joins_((costs.graph().vertex_count() - costs.task_count()) * zones_),
      scratch_(zones_) {}

Arrivals ArrivalTable::of(Chain group) {
  scratch_.resize(std::max(scratch_.size(), group.size() * zones_));
  for (std::size_t position = 0; position < group.size(); ++position)
    compute(group[position], row(scratch_, position));
  return scratch_;
}

void ArrivalTable::compute(TaskId task, Arrivals arrivals) {
  const Graph& graph = costs_->graph();
  const Schedule& schedule = *schedule_;
  for (std::size_t zone = 0; zone < arrivals.size(); ++zone) {
    Arrival arrival;
    for (const Edge& edge : graph.parents(task)) {
      if (graph.is_join(edge.parent)) {
        arrival.await(at_join(edge.parent)[zone]);
      } else if (const Slot& parent = schedule[edge.parent]; parent.start.count() >= 0) {
        arrival.await(Arrival::from(parent, edge, zone, *costs_));
      }
    }
    arrivals[zone] = arrival;
  }
}

}  // namespace weft
