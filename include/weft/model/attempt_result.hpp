#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/states.hpp"

namespace weft {

/// How one attempt at a task ended, and what it used.
struct AttemptResult {
  Outcome outcome = Outcome::success;
  Seconds start{0};
  /// This is empty while the attempt runs, and only `start` and `log_start` mean anything then.
  std::optional<Seconds> end;
  /// This is 128 + N after signal N, as in a shell. It is empty if no process ended.
  std::optional<int> exit_code;
  /// These say why a failed attempt failed, and what it printed last.
  std::string cause;
  std::string output_tail;
  /// For a failure, this is the command, after the variables of its task that it uses.
  std::string command;
  /// The notes tell the user anything else, for example that an output was left as it was.
  std::vector<std::string> notes;
  /// The attempt's output lies between these offsets of its node's log. Without an end, it may be anywhere.
  std::uint64_t log_start = 0;
  std::optional<std::uint64_t> log_end;
  /// This covers the command and the processes that it waited for.
  Seconds cpu_time{0};
  /// This is the most that all its processes on its first node used at once.
  Bytes peak_memory;
  /// This much was set aside for it.
  Bytes memory;
  /// A success has one size for each of the task's outputs, in their order.
  std::vector<Bytes> output_sizes;
  /// The attempt lost this much time to transfers that shared its node's processors, and to its set-up.
  Seconds hindered{0};
  /// The node's set-up took this long, if this attempt ran it. It is part of `hindered`.
  Seconds setup_time{0};
  /// It did not succeed, but it changed a file under `updates`, so the next attempt has less to do.
  bool has_new_checkpoint = false;

  bool succeeded() const { return end && outcome == Outcome::success; }
};

}  // namespace weft
