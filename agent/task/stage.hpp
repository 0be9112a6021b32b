#pragma once

#include <optional>

#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"
#include "weft/model/states.hpp"

namespace weft::agent {

/// An attempt goes through these in order, and skips those that its task does not have.
enum class Stage : std::uint8_t {
  /// It waits for its inputs to appear, and for a set-up that another attempt is running.
  waiting,
  setup,
  /// It notes the versions of its inputs.
  inputs,
  condition,
  /// It moves its old outputs aside.
  outputs,
  command,
  until,
  /// It reads the globs and files by which the workflow expands.
  expansion_input,
  /// Its outcome is known. It keeps the new outputs or restores the old ones, and reports.
  finishing,
};

inline Stage stage_after(Stage stage) { return static_cast<Stage>(static_cast<int>(stage) + 1); }

/// Why an attempt ends as anything but a success.
struct Ending {
  Outcome outcome;
  std::string cause;
};

/// Returns an order that runs the script of the set-up, the condition or `until` in place of the command.
wire::StartTask order_for_script(Stage stage, const wire::StartTask& order);
/// Adds which script failed, unless it was the command.
std::string cause_in_stage(Stage stage, const wire::StartTask& order, const std::string& cause);
/// Returns nothing if the attempt goes on to its next stage after this exit.
std::optional<Ending> ending_after_exit(Stage stage, const wire::StartTask& order, const os::Exit& exit);

}  // namespace weft::agent
