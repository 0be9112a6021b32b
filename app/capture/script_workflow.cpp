#include "app/capture/script_workflow.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/safe_name.hpp"
#include "formats/workflow/task_text.hpp"
#include "slurm/syntax/command_line.hpp"

namespace weft::app {

std::string without_variables(std::string_view text) {
  std::string plain;
  for (const char letter : text) plain.append(letter == '$' ? 2 : 1, letter);
  return plain;
}

std::string workflow_for_script(const os::Path& script) {
  const std::string name = safe_name(script.stem().native());
  return formats::workflow_with(name,
                                {{name, {{"driver", std::vector{without_variables(script.native())}}}}});
}

os::Arguments run_flags_in_script(const Workflow& workflow, const os::Arguments& flags) {
  static const std::map<std::string, std::string> kWithVariables{{"account", "SBATCH_ACCOUNT"},
                                                                 {"partition", "SBATCH_PARTITION"},
                                                                 {"qos", "SBATCH_QOS"},
                                                                 {"reservation", "SBATCH_RESERVATION"},
                                                                 {"wckey", "SBATCH_WCKEY"},
                                                                 {"mail-type", ""},
                                                                 {"mail-user", ""}};
  if (workflow.tasks.size() != 1 || !workflow.has_driver()) return {};
  const sbatch::CommandLine given(flags);
  os::Arguments taken;
  for (const auto& [name, value] :
       sbatch::CommandLine(workflow.step_of(TaskId{0}).batch->job_flags).options) {
    const auto option = kWithVariables.find(name);
    if (option != kWithVariables.end() && !given.find(name) && !os::variable(option->second))
      taken.push_back(fmt::format("--{}={}", name, value));
  }
  return taken;
}

}  // namespace weft::app
