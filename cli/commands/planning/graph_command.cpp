#include "app/workflow/conversion.hpp"
#include "app/workflow/input_files.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/flag_values.hpp"

namespace weft::cli {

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

  const bool is_svg =
      format.empty() ? output.ends_with(".svg") : index_of_choice("format", format, {"dot", "svg"}) == 1;
  app::require_other_than(path, output);
  ConsoleObserver console;
  const report::Drawing drawing = report::draw_graph(app::WorkflowFile::read(path, console).workflow, folded);
  write_result(output, is_svg ? app::convert_to_svg(drawing) : drawing.dot);
  return kSuccess;
}

}  // namespace weft::cli
