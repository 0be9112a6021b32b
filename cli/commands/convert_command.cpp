#include "app/workflow/input_files.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "weft/formats/yaml_writer.hpp"

namespace weft::cli {

int convert_command(Flags& flags) {
  std::string path;
  std::string output;
  flags.required("FILE", path, "A workflow in DAX, Pegasus text, WfFormat or DOT, or a SimGrid platform");
  flags.option("-o,--output", "FILE", output, "Write it here instead of printing it");
  flags.parse();
  require_other_than(path, output);

  std::string text = read_input(path);
  if (is_simgrid_platform(text, path)) {
    write_result(output, to_yaml(load_platform(text, path)));
    return kSuccess;
  }
  const WorkflowFile file = WorkflowFile::parse(std::move(text), path);
  if (!file.workflow.is_trace) say(path + " runs as it is, so it is left unchanged");
  write_result(output, file.workflow.is_trace ? to_yaml(file.workflow) : file.text);
  return kSuccess;
}

}  // namespace weft::cli
