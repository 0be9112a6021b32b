#include "slurm/commands/own_jobs.hpp"

#include <algorithm>
#include <array>

#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

bool OwnJob::is_pending() const {
  return std::ranges::count(
             std::to_array<std::string_view>({"PENDING", "REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"}),
             state) > 0;
}

bool OwnJob::has_ended() const {
  return std::ranges::count(
             std::to_array<std::string_view>({"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
                                              "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}),
             state) > 0;
}

OwnJobs own_jobs() {
  constexpr std::size_t kColumns = 9;
  // Behind a job with no time limit, Slurm says a year.
  const Seconds never = os::unix_now() + std::chrono::days(300);
  OwnJobs jobs;
  for (const std::string& line :
       split(ask({"env", "SLURM_TIME_FORMAT=%s", "squeue", "--me", "--all", "--noheader", "--states=all",
                  "--format=%A|%T|%S|%P|%r|%D|%C|=%N|=%x"}),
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
    const auto count = [](const std::string& text) {
      return std::max(static_cast<int>(std::strtol(text.c_str(), nullptr, 10)), 1);
    };
    job.node_count = count(fields[5]);
    job.cpus_per_node = count(fields[6]) / job.node_count;
    // The equals signs keep these fields from being empty.
    job.nodes = fields[7].substr(1);
    job.excluded = fields[8].substr(1);
  }
  return jobs;
}

}  // namespace weft::slurm
