#include "app/status/task_shell.hpp"

#include <set>

#include <fmt/format.h>

#include "agent/agent.hpp"
#include "agent/environment/file_lists.hpp"
#include "base/os/host.hpp"
#include "base/os/matches.hpp"
#include "base/text.hpp"
#include "runtime/command/task_commands.hpp"
#include "runtime/coordinator/stages.hpp"
#include "runtime/disk/real_disk.hpp"

namespace weft::app {

namespace {

/// A pattern that gathers outputs gets only those that the run's tasks write.
void leave_out_other_matches(const TaskStory& story, wire::StartTask& order) {
  const std::vector<std::string> listed = story.inputs();
  const std::set<std::string> inputs(listed.begin(), listed.end());
  for (const DeclaredInput& input : story.workflow.tasks[story.in_workflow].declared_inputs) {
    if (!input.is_pattern ||
        std::ranges::none_of(inputs, [&](const std::string& path) { return input.covers(path); }))
      continue;
    for (std::string& match : split(os::list_matches(story.workflow_folder(), input.path), '\0')) {
      if (!inputs.contains(match)) order.add_stale_matches(std::move(match));
    }
  }
}

}  // namespace

os::Exit open_task_shell(const TaskStory& story, const std::string& command) {
  const os::PrivateFolder local(std::filesystem::temp_directory_path());
  wire::RunPlaces places;
  places.set_workflow_folder(story.workflow_folder());
  const agent::TaskEnvironment environment({.node = os::host_name()}, places, local.path());
  wire::StartTask order;
  describe_task(story.workflow, story.in_workflow, order);
  order.set_attempt_of_run(static_cast<std::uint32_t>(story.task().attempt_count() + 1));
  order.set_memory_bytes(story.workflow.step_of(story.in_workflow).needs.memory.count);
  leave_out_other_matches(story, order);

  agent::FileLists file_lists;
  agent::FileLists::Lists lists = file_lists.write(order, environment);
  const CommandNames names = TaskCommands::of(story.workflow, story.in_workflow, story.workflow_folder())
                                 .names(RealDisk(story.workflow_folder(), {}));
  std::ranges::move(agent::parameters_for(order, names.variables), std::back_inserter(lists.variables));
  const std::string setting =
      fmt::format("{}\nrun() (\nset -e -o pipefail\n{}\n)\n", lists.prelude, story.command());
  const os::Path start_file = local.path() / ".bashrc";
  os::replace_file(
      start_file, fmt::format("{}PS1='($WEFT_TASK) \\W\\$ '\n[ -z \"$BASH\" ] || history -s run\n", setting));
  order.clear_arguments();
  // An image may have only sh.
  order.set_script(command.empty()
                       ? fmt::format(R"([ -z "$BASH" ] || exec bash --rcfile {0} -i; ENV={0} exec sh -i)",
                                     shell_quote(start_file.native()))
                       : setting + command);

  const os::Path folder = environment.resolve(order.dir());
  std::filesystem::create_directories(folder);
  const std::vector<std::string> variables = environment.variables_for(order, folder, lists.variables);
  return os::wait_for(
      os::spawn(environment.command_for(order), {.environment = &variables, .folder = folder}));
}

}  // namespace weft::app
