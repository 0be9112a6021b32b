#include "app/workflow/stand_ins.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {

int stand_in_command(Flags& flags) {
  std::string seconds;
  std::vector<std::string> outputs;
  flags.required("SECONDS", seconds, "How long to compute at speed 1");
  flags.list("--write", "NAME=BYTES", outputs, "A file to write");
  flags.parse();

  std::vector<app::StandInOutput> files;
  files.reserve(outputs.size());
  for (const std::string& output : outputs)
    files.push_back({output.substr(0, output.find('=')), parse_size(output.substr(output.find('=') + 1))});
  app::run_stand_in(Seconds(parse_number(seconds)), files);
  return kSuccess;
}

}  // namespace weft::cli
