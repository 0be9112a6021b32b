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
  for (const std::string& entry : order.variables())
    commands.variables.emplace_back(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  if (order.iteration() > 0)
    commands.variables.emplace_back("WEFT_ITERATION", std::to_string(order.iteration()));
  commands.add_standard_input(order.batch().input(), order.dir());
  return commands;
}

}  // namespace weft::wire
