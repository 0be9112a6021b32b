#include "app/workflow/conversion.hpp"

#include <fmt/core.h>

#include "app/capture/captured_workflow.hpp"
#include "app/status/run_lookup.hpp"
#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/os/process.hpp"
#include "formats/readers.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/yaml_writer.hpp"

namespace weft::app {
namespace {

std::string convert_run(const RunFolder& run, const std::string& output, Observer& observer) {
  namespace fs = std::filesystem;
  const std::string name = journalled_status(run).name;
  const os::Path file = output.empty() || output == "-" ? safe_name(name) + ".yaml" : output;
  const os::Path folder = fs::weakly_canonical(fs::absolute(file).parent_path());
  const os::Path scripts = file.stem() += ".scripts";
  const CapturedWorkflow workflow =
      CapturedWorkflow::of(capture::CaptureLog(run.captured()), name, folder, scripts);
  for (const auto& [path, text] : workflow.scripts) {
    if (fs::exists(folder / path) && os::read_file(folder / path) != text)
      throw InputError(fmt::format(
          "{} exists, and holds something else; remove it, or give another name with -o", path.native()));
  }
  fs::create_directories(folder / scripts);
  for (const auto& [path, text] : workflow.scripts) os::replace_file(folder / path, text);
  observer.on_notice(fmt::format(
      "the jobs' scripts are in {}; the workflow has only those jobs, and nothing else that the run did",
      (file.parent_path() / scripts).native()));
  return workflow.text;
}

}  // namespace

std::string convert_to_yaml(const std::string& path, const std::string& output, Observer& observer) {
  if (!std::filesystem::is_regular_file(path) && is_run(path))
    return convert_run(find_run(path), output, observer);
  std::string text = read_input(path);
  if (formats::is_script(text))
    throw InputError(path +
                     " is a script, whose jobs are known only once it has run; run it, and convert that run");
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
