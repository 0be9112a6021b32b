#include "slurm/commands/own_jobs.hpp"

#include <algorithm>
#include <array>

#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

bool OwnJob::has_ended() const {
  return std::ranges::count(
             std::to_array<std::string_view>({"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
                                              "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}),
             state) > 0;
}

OwnJobs own_jobs() {
  constexpr std::size_t kColumns = 5;
  // Behind a job with no time limit, Slurm says a year.
  const Seconds never = os::unix_now() + std::chrono::days(300);
  OwnJobs jobs;
  for (const std::string& line : split(ask({"env", "SLURM_TIME_FORMAT=%s", "squeue", "--me", "--all",
                                            "--noheader", "--states=all", "--format=%A|%T|%S|%P|%r"}),
                                       '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() < 2) continue;
    OwnJob& job = jobs[fields[0]];
    job.state = fields[1];
    if (fields.size() < kColumns) continue;
    const Seconds start(std::strtod(fields[2].c_str(), nullptr));
    if (start.count() > 0 && start < never) job.start = start;
    job.partitions = fields[3];
    job.reason = fields[4];
  }
  return jobs;
}

}  // namespace weft::slurm
