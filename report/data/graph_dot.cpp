#include "report/data/graph_dot.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "report/text/table.hpp"

namespace weft::report {
namespace {

constexpr std::string_view kStyle =
    "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3f8\", color=\"#4a6785\", "
    "fontname=Helvetica]\n"
    "  edge [color=\"#4a6785\"]\n";

std::string dot_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

/// Graphviz reads entities such as &lt; in labels.
std::string dot_label(std::string_view text) {
  std::string label;
  for (const char letter : dot_escaped(text)) label += letter == '&' ? "&amp;" : std::string(1, letter);
  return label;
}

std::string_view program_of(const Workflow& workflow, TaskId task) {
  return workflow.is_trace ? std::get<std::string>(workflow.step_of(task).command) : std::string_view();
}

std::string annotations_of(const Workflow& workflow, TaskId task) {
  const Rules& rules = workflow.rules_of(task);
  std::string marks = rules.condition.empty() ? "" : "\\nwhen";
  if (rules.takes_any) marks += "\\njoin: any";
  if (rules.join_timeout) marks += "\\nwait: " + to_text(*rules.join_timeout);
  if (rules.loops()) marks += fmt::format("\\nrepeat: up to {}", rules.most_iterations);
  if (workflow.expansions.contains(task))
    marks += "\\nreads " + dot_label(workflow.expansions.at(task).sources.front().path);
  return marks;
}

std::string edge_style(const Graph& graph, const Edge& edge) {
  const EdgeKinds edge_kinds = graph.edge_kinds(edge);
  if (edge_kinds.has_any(EdgeKind::failure | EdgeKind::end))
    return fmt::format(" [style=dashed, label={}]",
                       edge_kinds.has_any(EdgeKind::failure) ? "failed" : "ended");
  return edge.all.bytes > 0 ? fmt::format(" [size=\"{}\"]", edge.all.bytes) : "";
}

Drawing draw_every_task(const Workflow& workflow) {
  const Graph& graph = workflow.graph;
  Drawing drawing{.boxes = graph.vertex_count(), .arrows = graph.edges().size()};
  // A join's id has a lone backslash, which no escaped task name can have.
  const auto id_of = [&](TaskId vertex) {
    return graph.is_join(vertex) ? fmt::format("\\join{}", index_of(vertex))
                                 : dot_escaped(workflow.tasks[vertex].name);
  };
  for (const TaskId vertex : graph.vertices()) {
    if (graph.is_join(vertex)) {
      drawing.dot += fmt::format("  \"{}\" [shape=point, size=0]\n", id_of(vertex));
      continue;
    }
    const std::string& name = workflow.tasks[vertex].name;
    const std::string_view program = program_of(workflow, vertex);
    const auto time = workflow.step_of(vertex).estimate.at_unit_speed;
    drawing.dot +=
        fmt::format("  \"{}\" [label=\"{}{}\"{}]\n", id_of(vertex), dot_label(name),
                    name.starts_with(program) ? annotations_of(workflow, vertex) : "\\n" + dot_label(program),
                    time ? fmt::format(", size=\"{}\"", time->count() * kFlopsAtSpeedOne) : "");
  }
  for (const Edge& edge : graph.edges()) {
    drawing.dot +=
        fmt::format("  \"{}\" -> \"{}\"{}\n", id_of(edge.parent), id_of(edge.child), edge_style(graph, edge));
  }
  return drawing;
}

Drawing draw_folded(const Workflow& workflow) {
  const Graph& graph = workflow.graph;
  std::unordered_map<std::string_view, std::size_t> boxes_by_name;
  std::vector<std::pair<std::string_view, std::size_t>> boxes;
  // A join has no box. It passes on the boxes of all its parents.
  PerTask<std::vector<std::size_t>> boxes_of(graph.vertex_count());
  std::vector<std::pair<std::size_t, std::size_t>> arrows;
  for (const TaskId vertex : graph.order()) {
    std::vector<std::size_t> before;
    for (const Edge& edge : graph.parents(vertex))
      std::ranges::copy(boxes_of[edge.parent], std::back_inserter(before));
    sort_and_drop_repeats(before);
    if (graph.is_join(vertex)) {
      boxes_of[vertex] = std::move(before);
      continue;
    }
    const std::string_view program = program_of(workflow, vertex);
    const auto [entry, is_new] =
        boxes_by_name.try_emplace(program.empty() ? workflow.step_of(vertex).name : program, boxes.size());
    if (is_new) boxes.emplace_back(entry->first, 0);
    ++boxes[entry->second].second;
    boxes_of[vertex] = {entry->second};
    for (const std::size_t box : before) arrows.emplace_back(box, entry->second);
  }
  sort_and_drop_repeats(arrows);

  Drawing drawing{.boxes = boxes.size(), .arrows = arrows.size()};
  for (const auto& [name, tasks] : boxes) {
    drawing.dot += fmt::format("  \"{}\" [label=\"{}{}\"]\n", dot_escaped(name), dot_label(name),
                               tasks > 1 ? "\\n" + counted(tasks, "task") : "");
  }
  for (const auto& [from, to] : arrows) {
    drawing.dot +=
        fmt::format("  \"{}\" -> \"{}\"\n", dot_escaped(boxes[from].first), dot_escaped(boxes[to].first));
  }
  return drawing;
}

}  // namespace

Drawing draw_graph(const Workflow& workflow, bool folded) {
  Drawing drawing = folded ? draw_folded(workflow) : draw_every_task(workflow);
  drawing.dot = fmt::format("digraph \"{}\" {{\n{}{}}}\n", dot_escaped(workflow.name), kStyle, drawing.dot);
  return drawing;
}

}  // namespace weft::report
