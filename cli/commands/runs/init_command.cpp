#include <fmt/ranges.h>

#include "app/project/starter.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"

namespace weft::cli {

int init_command(Flags& flags) {
  std::string folder;
  flags.option("FOLDER", "", folder, "Where to write the project; the current folder if left out");
  flags.parse();

  const std::vector<std::string> names = app::write_starter_project(folder);
  print_result(fmt::format("wrote {}\nto run it: {}weft run flow.yaml\n", fmt::join(names, ", "),
                           folder.empty() ? "" : "cd " + shell_quote(folder) + " && "));
  return kSuccess;
}

}  // namespace weft::cli
