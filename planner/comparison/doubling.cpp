#include "planner/comparison/doubling.hpp"

namespace weft {

Workflow doubled(const Workflow& workflow) {
  const Graph& graph = workflow.graph;
  const std::size_t tasks = workflow.tasks.size();
  const std::size_t joins = graph.vertex_count() - tasks;
  Workflow twice{.source = workflow.source, .steps = workflow.steps};
  std::vector<Edge> edges;
  for (const std::size_t copy : {0, 1}) {
    const auto in_copy = [&](TaskId vertex) {
      return static_cast<TaskId>(index_of(vertex) +
                                 (graph.is_join(vertex) ? tasks + (copy * joins) : copy * tasks));
    };
    const auto copied = [&](std::vector<FileId> files) {
      for (FileId& file : files) file = static_cast<FileId>(index_of(file) + (copy * workflow.files.size()));
      return files;
    };
    for (const Task& task : workflow.tasks) {
      twice.tasks.add({.step = task.step,
                       .inputs = copied(task.inputs),
                       .outputs = copied(task.outputs),
                       .learned_work = task.learned_work});
    }
    for (File file : workflow.files) {
      if (file.writer) file.writer = in_copy(*file.writer);
      twice.files.add(std::move(file));
    }
    for (const std::vector<FileId>& files : workflow.joined_inputs)
      twice.joined_inputs.push_back(copied(files));
    for (const Edge& edge : graph.edges())
      edges.push_back({in_copy(edge.parent), in_copy(edge.child), edge.all, edge.local});
  }
  twice.graph = Graph(2 * tasks, std::move(edges), 2 * joins);
  return twice;
}

Platform doubled(const Platform& platform) {
  Platform twice = platform;
  for (const Node& node : platform.nodes) twice.nodes.add(node);
  for (Link& link : twice.links) {
    for (std::vector<NodeId>* side : {&link.from, &link.to}) {
      for (const NodeId node : std::vector(*side))
        side->push_back(static_cast<NodeId>(index_of(node) + platform.nodes.size()));
    }
  }
  return twice;
}

}  // namespace weft
