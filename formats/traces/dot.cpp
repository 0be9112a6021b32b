// Reads DOT as daggen and SimGrid write it: a node's size is in floating-point operations, and an edge's in
// bytes.

#include <fmt/core.h>

#include "formats/readers.hpp"
#include "formats/syntax/dot_graph.hpp"
#include "formats/traces/trace_builder.hpp"

namespace weft::formats {

Workflow parse_dot(std::string_view text, const std::string& source) {
  const DotGraph graph = DotGraph::parse(text, source);
  TraceBuilder trace(source);
  for (const auto& [name, size, line] : graph.vertices) {
    TraceBuilder::TaskFacts task{.name = name, .line = line};
    if (!size.empty()) task.seconds = trace.number(size, "size", line) / kFlopsAtSpeedOne;
    trace.add_task(task);
  }
  std::size_t files = 0;
  for (const DotGraph::Arrow& arrow : graph.arrows) {
    const std::string& parent = graph.vertices[arrow.tail].name;
    const std::string& child = graph.vertices[arrow.head].name;
    trace.add_edge(parent, child, arrow.line);
    // SimGrid writes -1 for an edge with no data.
    const double bytes = arrow.size.empty() ? 0 : trace.number(arrow.size, "size", arrow.line);
    if (bytes == -1 || (bytes >= 0 && bytes < 1)) continue;
    const std::string file = fmt::format("edge{}", ++files);
    trace.add_output(parent, file, bytes, arrow.line);
    trace.add_input(child, file, 0, arrow.line);
  }
  return std::move(trace).finish();
}

}  // namespace weft::formats
