#include "shims/commands.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/capture/job_name.hpp"
#include "shims/real_command.hpp"
#include "shims/run_link.hpp"
#include "shims/streams.hpp"

namespace weft::shims {

std::optional<int> run_if_named(const os::Path& program, const os::Arguments& arguments) {
  constexpr std::array kFunctions{run_sacct, run_sbatch, run_scancel, run_scontrol,
                                  run_sinfo, run_squeue, run_srun};
  static_assert(kFunctions.size() == capture::kCommands.size());
  const std::string name = program.filename();
  const auto* const command = std::ranges::find(capture::kCommands, name);
  if (command == capture::kCommands.end()) return std::nullopt;
  try {
    if (arguments.size() == 1 &&
        std::ranges::count(std::array<std::string_view, 4>{"--help", "--usage", "--version", "-V"},
                           arguments[0]) > 0) {
      if (has_real(name)) become_real(name, arguments);
      // Programs choose their options by this version.
      print("slurm 22.05.8\n");
      return 0;
    }
    restore_variables();
    return kFunctions.at(command - capture::kCommands.begin())(arguments);
  } catch (const std::exception& failure) {
    print_error(fmt::format("{}: error: {}", name, failure.what()));
    return 1;
  }
}

}  // namespace weft::shims
