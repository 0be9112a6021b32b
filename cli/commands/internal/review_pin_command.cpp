#include "app/submit/pin_review.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {

int review_pin_command(Flags& flags) {
  std::string folder;
  flags.required("RUN", folder, "The run whose job is being submitted");
  flags.parse();
  app::review_new_pin(RunFolder(folder));
  return kSuccess;
}

}  // namespace weft::cli
