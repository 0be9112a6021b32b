#include <fmt/core.h>

#include "app/workflow/check.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/parameter_flags.hpp"
#include "report/data/json.hpp"

namespace weft::cli {

int check_command(Flags& flags) {
  std::string path;
  std::string platform;
  ParameterFlags parameters;
  bool json = false;
  bool list = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", platform,
               "Also check this platform, and that its nodes can hold every task");
  parameters.declare(flags);
  flags.flag("--json", json, "Print the counts as JSON");
  flags.flag("--tasks", list, "Print JSON that also lists every task as it was expanded, parents first");
  flags.parse();

  ConsoleObserver console;
  const Workflow workflow = app::check_workflow(path, platform, console, parameters.values());
  print_result(json || list
                   ? report::check_json(workflow, list)
                   : fmt::format("{}: {}, {}, no mistakes\n", path, counted(workflow.tasks.size(), "task"),
                                 counted(workflow.graph.dependency_count(), "edge")));
  return kSuccess;
}

}  // namespace weft::cli
