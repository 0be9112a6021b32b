#include "app/workflow/conversion.hpp"
#include "app/workflow/input_files.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {

int convert_command(Flags& flags) {
  std::string path;
  std::string output;
  flags.required(
      "FILE", path,
      "A workflow in DAX, Pegasus text, WfFormat or DOT, a SimGrid platform, or a run of a script");
  flags.option("-o,--output", "FILE", output, "Write it here instead of printing it");
  flags.parse();

  app::require_other_than(path, output);
  ConsoleObserver console;
  write_result(output, app::convert_to_yaml(path, output, console));
  return kSuccess;
}

}  // namespace weft::cli
