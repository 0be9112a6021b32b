#include "weft/status/run_shape.hpp"

#include <ranges>

namespace weft {
namespace {

/// Drops what a report does not plan with. It copies the rest, so a new field of Step needs no line here.
Step outline_of(Step step) {
  const Step blank;
  step.command.emplace<std::string>();
  step.env = Variables();
  step.batch = nullptr;
  step.constraint.partitions.clear();
  step.estimate = blank.estimate;
  step.timeout = blank.timeout;
  step.retries = blank.retries;
  step.retry_delay = blank.retry_delay;
  step.escalation = blank.escalation;
  step.unusual_rules = RunShape::throttle(step.name, step.rules().most_at_once.value_or(0));
  return step;
}

}  // namespace

std::shared_ptr<const Rules> RunShape::throttle(const std::string& step, int most_at_once) {
  if (most_at_once <= 0) return nullptr;
  return std::make_shared<Rules>(Rules{.category = step, .most_at_once = most_at_once});
}

RunShape RunShape::of(const Workflow& workflow, const Extent& known) {
  const Graph& graph = workflow.graph;
  RunShape shape{.join_count = workflow.joined_inputs.size()};
  for (const Step& step : workflow.steps | std::views::drop(known.steps)) shape.steps.add(outline_of(step));
  for (const Task& task : workflow.tasks | std::views::drop(known.tasks)) shape.tasks.add(task.step);
  const auto is_new = [&](TaskId vertex) {
    return graph.is_join(vertex) ? graph.number_of_join(vertex) >= known.joins
                                 : index_of(vertex) >= known.tasks;
  };
  const auto link_number = [&](TaskId vertex) {
    return graph.is_join(vertex) ? static_cast<TaskId>(kFirstJoin + graph.number_of_join(vertex)) : vertex;
  };
  for (const Edge& edge : graph.edges()) {
    if (is_new(edge.parent) || is_new(edge.child))
      shape.links.push_back({link_number(edge.parent), link_number(edge.child),
                             edge.local.files > 0 ? static_cast<float>(edge.local.bytes) : -1});
  }
  return shape;
}

Graph RunShape::graph() const {
  const auto vertex = [&](TaskId number) {
    return index_of(number) < kFirstJoin ? number
                                         : static_cast<TaskId>(index_of(number) - kFirstJoin + tasks.size());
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
