#include "app/workflow/conversion.hpp"

#include <fmt/core.h>

#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/os/process.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/yaml_writer.hpp"

namespace weft::app {

std::string convert_to_yaml(const std::string& path, Observer& observer) {
  std::string text = read_input(path);
  if (is_simgrid_platform(text, path)) return to_yaml(load_platform(text, path, observer));
  const WorkflowFile file = WorkflowFile::parse(std::move(text), path, observer);
  if (file.workflow.is_trace || file.workflow.rules_of(TaskId{0}).dag_part == DagPart::node)
    return to_yaml(file.workflow);
  observer.on_notice(path + " runs as it is, so it is left unchanged");
  return file.text;
}

std::string convert_to_svg(const report::Drawing& drawing) {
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

}  // namespace weft::app
