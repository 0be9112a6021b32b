#include "formats/syntax/dot_graph.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// What cgraph's callbacks see. Its parser is global, so there is one of these at a time.
struct DotContent {
  template <class Object>
  struct Made {
    Object* object;
    int line;
  };

  const std::string* source;
  std::string_view rest;
  std::size_t most_edges;
  int line = 0;
  bool is_at_line_start = true;
  std::string complaint;
  std::vector<Made<Agnode_t>> nodes;
  std::vector<Made<Agedge_t>> edges;
};

DotContent* dot_content = nullptr;

/// Feeds the parser a line at a time, so that whatever it makes is on the line last read.
int read_dot_line(void* /*channel*/, char* buffer, int size) {
  DotContent& content = *dot_content;
  std::string_view line = content.rest.substr(0, size);
  if (line.empty()) return 0;
  line = line.substr(0, std::min(line.find('\n'), line.size() - 1) + 1);
  if (std::exchange(content.is_at_line_start, line.ends_with('\n'))) ++content.line;
  content.rest.remove_prefix(line.size());
  return static_cast<int>(line.copy(buffer, line.size()));
}

/// The parser has no way to stop, and `{...} -> {...}` makes edges without reading on, so this throws through
/// it.
void note_dot_object(void* /*graph*/, int kind, void* object) {
  DotContent& content = *dot_content;
  const auto refuse = [&](const std::string& what) { return FileError(*content.source, content.line, what); };
  if (kind == AGNODE) {
    if (content.nodes.size() == limits::kTasks) throw refuse(limits::past_tasks());
    content.nodes.push_back({static_cast<Agnode_t*>(object), content.line});
  } else if (kind == AGRAPH) {
    std::size_t depth = 0;
    for (auto* graph = static_cast<Agraph_t*>(object); graph != nullptr; graph = agparent(graph)) ++depth;
    if (depth > limits::kNesting)
      throw refuse(fmt::format("nested deeper than the limit of {} levels", limits::kNesting));
  } else {
    if (content.edges.size() == content.most_edges) {
      throw refuse(fmt::format("past the limit of {} edges for a DOT file of this size", content.most_edges));
    }
    content.edges.push_back({static_cast<Agedge_t*>(object), content.line});
  }
}

int note_dot_complaint(char* text) {
  dot_content->complaint += text;
  return 0;
}

std::string size_attribute(void* object) {
  std::string name = "size";
  const char* value = agget(object, name.data());
  return value == nullptr ? "" : value;
}

using OwnedGraph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

OwnedGraph read_graph(DotContent& content) {
  static Agiodisc_t input = [] {
    Agiodisc_t lines = AgIoDisc;
    lines.afread = read_dot_line;
    return lines;
  }();
  static Agiddisc_t ids = [] {
    Agiddisc_t noting = AgIdDisc;
    noting.idregister = note_dot_object;
    return noting;
  }();
  static Agdisc_t discipline = AgDefaultDisc;
  discipline.io = &input;
  discipline.id = &ids;
  agreadline(1);
  return {agread(&content, &discipline), agclose};
}

OwnedGraph read_only_graph(DotContent& content) try {
  OwnedGraph graph = read_graph(content);
  const auto refuse = [&](const std::string& what) {
    return FileError(*content.source, std::max(content.line, 1), what);
  };
  if (graph && read_graph(content)) throw refuse("a second graph ends here; a file holds one");
  // Even a warning means that something, such as `1x`, was not read as it was meant.
  if (!graph || !content.complaint.empty()) {
    const std::string_view complaint = content.complaint;
    throw refuse("not valid DOT: " + one_line(std::string(complaint.substr(0, complaint.find('\n')))));
  }
  if (agisdirected(graph.get()) == 0) throw refuse("this graph has no directions; write digraph and ->");
  return graph;
} catch (const FileError&) {
  // What the lexer still holds must not start the next file.
  content = {.source = content.source, .most_edges = limits::kEdges};
  while (read_graph(content)) {
  }
  throw;
}

}  // namespace

DotGraph DotGraph::parse(std::string_view text, const std::string& source) {
  static std::mutex parser;
  const std::scoped_lock lock(parser);
  DotContent content{&source, text, std::min(limits::kEdges, limits::kDotGroupEdges + text.size())};
  dot_content = &content;
  const std::unique_ptr<DotContent, std::function<void(DotContent*)>> restore(
      &content, [previous = agseterrf(note_dot_complaint)](DotContent*) { agseterrf(previous); });
  const OwnedGraph graph = read_only_graph(content);

  DotGraph result;
  std::unordered_map<const Agnode_t*, std::size_t> positions;
  for (const auto& [node, line] : content.nodes) {
    positions[node] = result.vertices.size();
    result.vertices.push_back({agnameof(node), size_attribute(node), line});
  }
  for (const auto& [edge, line] : content.edges) {
    result.arrows.push_back({positions[agtail(edge)], positions[aghead(edge)], size_attribute(edge), line});
  }
  return result;
}

}  // namespace weft::formats
