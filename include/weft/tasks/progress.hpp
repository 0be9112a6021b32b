#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft::client {

// Records store these numbers: add to the end, never renumber.
enum class State : std::uint8_t {
  /// It is not known to have reached Slurm.
  sending,
  queued,
  running,
  /// It runs, and some results are here.
  partial_results,
  /// All its results are here.
  succeeded,
  /// Some tasks failed, and the results of the others are here.
  partial_failure,
  failed,
  cancelled,
};

inline bool has_ended(State state) { return state >= State::succeeded; }
std::string_view to_text(State state);

struct Failure {
  std::string task;
  std::string cause;
  std::string output_tail;
  bool has_timed_out = false;
};

/// What the cluster last said of a run.
struct Tally {
  std::string job_id;
  std::size_t tasks = 0;
  std::size_t succeeded = 0;
  std::size_t failed = 0;
  /// The first twenty.
  std::vector<Failure> failures;
  /// Why it ended, where its tasks do not say.
  std::string reason;
  Seconds elapsed{0};
  /// The latest estimate of its makespan.
  std::optional<Seconds> forecast;
};

struct Progress {
  /// Names it here and on the cluster.
  std::string id;
  std::string name;
  std::string host;
  State state = State::sending;
  Tally run;
  /// The folder here that gets its results, and those that have arrived, relative to that.
  std::string results;
  std::vector<std::string> fetched;
  /// What weft said when it was submitted, with its prediction.
  std::string remarks;
  /// Why the last try to send, follow or fetch it failed, if it did.
  std::string trouble;
};

}  // namespace weft::client
