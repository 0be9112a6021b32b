#include "cli/commands/dispatch.hpp"
#include "shims/commands.hpp"

int main(int argc, char** argv) {
  if (const auto status = weft::shims::run_if_named(argv[0], {argv + 1, argv + argc})) return *status;
  return weft::cli::dispatch({argv + 1, argv + argc});
}
