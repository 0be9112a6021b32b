#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft::client {

// Records store these numbers: add to the end, never renumber.
enum class State : std::uint8_t {
  /// The job is not yet known to have reached Slurm.
  sending,
  queued,
  running,
  /// The job is running, and some results have been fetched.
  partial_results,
  /// The job has succeeded, and all its results have been fetched.
  succeeded,
  /// Some tasks failed, and the results of the others have been fetched.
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

/// What the cluster last reported about a run.
struct Tally {
  std::string job_id;
  std::size_t tasks = 0;
  std::size_t succeeded = 0;
  std::size_t failed = 0;
  /// Only the first twenty are listed.
  std::vector<Failure> failures;
  /// Why the run ended, if its tasks do not explain that.
  std::string reason;
  Seconds elapsed{0};
  /// The latest estimate of its makespan.
  std::optional<Seconds> forecast;
};

/// What this machine knows about a job that it has sent.
struct Progress {
  /// It identifies the job both here and on the cluster.
  std::string id;
  std::string name;
  std::string host;
  State state = State::sending;
  Tally run;
  /// The local folder that receives the results, and the paths in it that have arrived.
  std::string results;
  std::vector<std::string> fetched;
  /// What weft printed when the job was submitted, including its prediction.
  std::string remarks;
  /// Why the last try to send, follow or fetch the job failed, or an empty string.
  std::string trouble;
};

}  // namespace weft::client
