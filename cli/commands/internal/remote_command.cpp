#include "app/remote/server.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {

int remote_command(Flags& flags) {
  flags.parse();
  ConsoleObserver console;
  app::serve_client(console);
  return kSuccess;
}

}  // namespace weft::cli
