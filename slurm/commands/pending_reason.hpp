#pragma once

#include <cstdint>
#include <string_view>

namespace weft::slurm {

/// What must happen before a pending job can start.
enum class Remedy : std::uint8_t {
  /// Time passes, others' jobs end, or an admin acts in the usual course of things.
  waiting,
  /// Someone releases the job.
  release,
  /// Other jobs of the same user end.
  own_jobs_ending,
  /// The job asks for something else.
  other_request,
};

struct PendingReason {
  /// Takes Slurm's word, such as QOSMaxJobsPerUserLimit. For an unknown one, the remedy is waiting.
  static PendingReason of(std::string_view word);

  std::string_view explanation;
  Remedy remedy = Remedy::waiting;
};

}  // namespace weft::slurm
