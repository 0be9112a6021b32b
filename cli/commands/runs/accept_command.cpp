#include <fmt/format.h>

#include "app/project/accept.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {

int accept_command(Flags& flags) {
  std::vector<std::string> typed;
  flags.list("PATH", "", typed, "An output that you edited, or a file or folder that an earlier run left");
  flags.parse();

  ConsoleObserver console;
  const std::size_t count = app::accept_outputs(std::filesystem::current_path(), typed, console);
  print_result(fmt::format("accepted {}\n", counted(count, "file")));
  return kSuccess;
}

}  // namespace weft::cli
