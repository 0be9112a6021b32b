#include "runtime/wire/order_commands.hpp"

#include "base/paths.hpp"

namespace weft::wire {

TaskCommands commands_of(const StartTask& order, const std::string& workflow_folder) {
  const std::string command = order.arguments().empty()
                                  ? order.script()
                                  : as_script({order.arguments().begin(), order.arguments().end()});
  TaskCommands commands{order.name(),
                        workflow_folder,
                        {{order.condition(), order.dir()},
                         {command, order.dir()},
                         {order.until(), order.dir()},
                         {order.setup().script(), normal_path(workflow_folder, order.setup().folder())}}};
  // The command names a script that is not on the disk yet.
  const std::string_view text = order.batch().text();
  if (order.captured().is_job() && text.substr(0, text.find('\n')).find("sh") != std::string_view::npos)
    commands.texts.push_back({order.batch().text(), order.dir()});
  for (const std::string& entry : order.variables())
    commands.variables.emplace_back(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  for (const std::string& entry : order.parameters())
    commands.parameters.emplace_back(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  for (const StartTask::Named& named : order.named_files()) {
    NamedFiles files{.variable = named.variable(), .is_array = named.is_array()};
    if (!named.paths().empty()) files.paths.push_back({named.paths(0).path()});
    commands.add_named_files(files, order.dir());
  }
  if (order.iteration() > 0)
    commands.variables.emplace_back("WEFT_ITERATION", std::to_string(order.iteration()));
  commands.add_standard_input(order.batch().input(), order.dir());
  return commands;
}

}  // namespace weft::wire
