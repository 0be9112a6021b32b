#pragma once

#include <cstdint>

#include "weft/base/units.hpp"

namespace weft {

/// Says how a task is asked to save its state before it is stopped.
struct Checkpoint {
  /// The wire format has these numbers.
  enum class Receiver : std::uint8_t { all_processes, script, job_steps };

  /// This is zero if the task cannot be asked.
  int signal = 0;
  Seconds grace{60};
  Receiver receiver = Receiver::all_processes;
  /// It comes from --signal, which Slurm sends only before a time limit.
  bool is_only_for_time_limit = false;

  bool is_set() const { return signal != 0; }
  /// How far into a job of this length a task must begin to save its state. That takes at most half of the
  /// job.
  Seconds time_to_save_within(Seconds length) const { return length - sooner(grace, length / 2); }
};

}  // namespace weft
