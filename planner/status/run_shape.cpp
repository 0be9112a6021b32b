#include "weft/status/run_shape.hpp"

#include <ranges>

namespace weft {

RunShape RunShape::of(const Workflow& workflow, const Extent& known) {
  const Graph& graph = workflow.graph;
  RunShape shape{.join_count = workflow.joined_inputs.size()};
  for (const Step& step : workflow.steps | std::views::drop(known.steps))
    shape.steps.add({step.name, step.needs, step.nodes,
                     to_text(Constraint{step.constraint.features, step.constraint.any_will_do}),
                     step.rules().most_at_once.value_or(0)});
  for (const Task& task : workflow.tasks | std::views::drop(known.tasks)) shape.tasks.add(task.step);
  const auto is_new = [&](TaskId vertex) {
    return graph.is_join(vertex) ? graph.number_of_join(vertex) >= known.joins
                                 : index_of(vertex) >= known.tasks;
  };
  const auto lasting = [&](TaskId vertex) {
    return graph.is_join(vertex) ? static_cast<TaskId>(kFirstJoin + graph.number_of_join(vertex)) : vertex;
  };
  for (const Edge& edge : graph.edges()) {
    if (is_new(edge.parent) || is_new(edge.child))
      shape.links.push_back({lasting(edge.parent), lasting(edge.child),
                             edge.local.files > 0 ? static_cast<float>(edge.local.bytes) : -1});
  }
  return shape;
}

Graph RunShape::graph() const {
  const auto vertex = [&](TaskId lasting) {
    return index_of(lasting) < kFirstJoin
               ? lasting
               : static_cast<TaskId>(index_of(lasting) - kFirstJoin + tasks.size());
  };
  std::vector<Edge> edges;
  edges.reserve(links.size());
  for (const Link& link : links) {
    const Payload payload = link.bytes < 0 ? Payload{} : Payload{1, link.bytes};
    edges.push_back({vertex(link.parent), vertex(link.child), payload, payload});
  }
  return {tasks.size(), std::move(edges), join_count};
}

}  // namespace weft
