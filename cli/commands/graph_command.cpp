#include <fmt/core.h>

#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/os/process.hpp"
#include "base/suggest.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "report/data/graph_dot.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

/// Graphviz's program lays it out, so that weft on a compute node needs none of its drawing libraries.
std::string as_svg(const report::Drawing& drawing) {
  if (drawing.boxes + drawing.arrows > limits::kSvgShapes) {
    throw InputError(
        fmt::format("this graph is past the limit of {} boxes and arrows for SVG; add --fold, or write DOT",
                    limits::kSvgShapes));
  }
  if (!os::find_program("dot", os::variable("PATH").value_or(""))) {
    throw InputError("SVG needs Graphviz's dot on the PATH; install graphviz, or write DOT");
  }
  const os::PrivateFolder scratch(std::filesystem::temp_directory_path());
  const os::Path input = scratch.path() / "graph.dot";
  os::replace_file(input, drawing.dot);
  // The limits cut short the two steps that take minutes on a wide graph.
  os::Captured result = os::capture({"dot", "-Tsvg", "-Gnslimit=2", "-Gmclimit=0.3", input});
  if (result.code != 0) throw std::runtime_error("dot failed: " + result.errors);
  return std::move(result.output);
}

}  // namespace

int graph_command(Flags& flags) {
  std::string path;
  std::string output;
  std::string format;
  bool folded = false;
  flags.required("FILE", path, "The workflow");
  flags.option("-o,--output", "FILE", output, "Write it here instead of printing it");
  flags.option("--format", "NAME", format, "dot or svg; svg if the output's name ends in .svg, else dot");
  flags.flag("--fold", folded, "Draw one box for each sweep, or for each program of another tool's workflow");
  flags.parse();
  if (format.empty()) format = output.ends_with(".svg") ? "svg" : "dot";
  if (format != "dot" && format != "svg") {
    throw InputError("unknown format '" + format + "'" + suggestion_or_choices(format, {"dot", "svg"}));
  }
  require_other_than(path, output);

  const report::Drawing drawing = report::draw_graph(load_workflow(path), folded);
  write_result(output, format == "svg" ? as_svg(drawing) : drawing.dot);
  return kSuccess;
}

}  // namespace weft::cli
