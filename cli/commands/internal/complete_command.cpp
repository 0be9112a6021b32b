#include "app/workflow/task_names.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"

namespace weft::cli {

int complete_command(Flags& flags) {
  std::string path;
  bool parameters = false;
  flags.option("FILE", "", path, "The workflow; the latest run from here if left out");
  flags.flag("--params", parameters, "List parameters instead of tasks");
  flags.parse();

  const auto list = parameters ? app::parameter_names_in : app::task_names_in;
  std::string lines;
  for (const std::string& name : path.empty() ? app::task_names_of_latest_run() : list(path))
    lines += name + '\n';
  print_result(lines);
  return kSuccess;
}

}  // namespace weft::cli
