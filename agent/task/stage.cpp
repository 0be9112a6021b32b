#include "agent/task/stage.hpp"

#include <csignal>

#include <fmt/core.h>

#include "base/os/signals.hpp"

namespace weft::agent {

namespace {

std::string_view meaning_of(int status) {
  switch (status) {
    case 126:
      return " (a command could not be executed; does its file need chmod +x?)";
    case 127:
      return " (a command or its interpreter was not found)";
    case 128 + SIGPIPE:
      return " (SIGPIPE: a command wrote on after its reader, such as head, had ended; weft sets pipefail, "
             "so "
             "start with set +o pipefail if that is meant)";
    default:
      return "";
  }
}

}  // namespace

wire::StartTask order_for_script(Stage stage, const wire::StartTask& order) {
  wire::StartTask script = order;
  script.clear_arguments();
  script.clear_batch();
  script.clear_is_step();
  if (stage != Stage::setup) {
    script.set_script(stage == Stage::condition ? order.condition() : order.until());
    return script;
  }
  script.set_script(order.setup().script());
  // Many tasks share a set-up, so it must not see the variables of the one that happens to run it.
  script.clear_variables();
  script.set_dir(order.setup().folder());
  script.set_timeout_seconds(order.setup().timeout_seconds());
  if (!script.dir().empty()) script.add_variables("WEFT_FOLDER=" + script.dir());
  return script;
}

std::string cause_in_stage(Stage stage, const wire::StartTask& order, const std::string& cause) {
  const std::string& name = order.setup().name();
  if (stage == Stage::setup)
    return fmt::format("its set-up{} failed: {}", name.empty() ? "" : " '" + name + "'", cause);
  if (stage == Stage::condition) return "its condition failed: " + cause;
  return stage == Stage::until ? "its 'until' failed: " + cause : cause;
}

std::optional<Ending> ending_after_exit(Stage stage, const wire::StartTask& order, const os::Exit& exit) {
  if (exit.signal != 0)
    return Ending{Outcome::signal, cause_in_stage(stage, order, "killed by " + os::signal_name(exit.signal))};
  if (exit.code == 0) return std::nullopt;
  if (stage == Stage::condition && exit.code == 1) return Ending{Outcome::declined, "its condition said no"};
  if (stage != Stage::until || exit.could_not_run())
    return Ending{
        Outcome::exit_status,
        cause_in_stage(stage, order, fmt::format("exit status {}{}", exit.code, meaning_of(exit.code)))};
  if (order.is_last_iteration())
    return Ending{Outcome::out_of_iterations,
                  fmt::format("its loop reached max: {}, and 'until' still gave exit status {}",
                              order.iteration(), exit.code)};
  // A loop over a sub-workflow goes on to read the next iteration's sources.
  if (!order.sources().empty()) return std::nullopt;
  return Ending{Outcome::again, ""};
}

}  // namespace weft::agent
