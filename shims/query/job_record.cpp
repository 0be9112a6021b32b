#include "shims/query/job_record.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace weft::shims {

std::string record_of(const JobRow& row, bool is_one_line) {
  const capture::JobView& job = row.job;
  const capture::Progress& progress = row.progress();
  const std::string array =
      job.array() == 0 ? "" : fmt::format(" ArrayJobId={} ArrayTaskId={}", job.array(), row.index_text());
  const std::vector<std::string> lines{
      fmt::format("JobId={}{} JobName={}", row.indices.empty() ? job.id() : job.array(), array, job.name()),
      fmt::format("UserId={}({})", user_name(), getuid()),
      fmt::format("Priority={} Nice=0 Account={} QOS={}", progress.is_held() ? 0 : 1, or_null(job.account()),
                  or_null(job.qos())),
      fmt::format("JobState={} Reason={} Dependency={}", row.state(), job.reason(),
                  or_null(job.dependency())),
      fmt::format("Restarts={} BatchFlag={} Reboot=0 ExitCode={}", std::max(progress.starts(), 1U) - 1,
                  job.is_srun() ? 0 : 1, row.exit_code()),
      fmt::format("RunTime={} TimeLimit={} TimeMin=N/A", duration_text(row.elapsed(), true),
                  job.time_limit() > 0 ? duration_text(job.time_limit(), true) : "UNLIMITED"),
      "SubmitTime=" + time_text(job.submitted(), "Unknown"),
      fmt::format("StartTime={} EndTime={} Deadline=N/A",
                  time_text(row.is_pending() ? 0 : progress.start(), "Unknown"),
                  time_text(has_ended(progress) ? progress.end() : 0, "Unknown")),
      "Partition=" + job.partition(),
      "NodeList=" + (row.is_pending() ? "" : progress.nodes()),
      fmt::format("NumNodes={} NumCPUs={} NumTasks={} CPUs/Task={}", job.nodes(), job.cpus(), job.ranks(),
                  std::max(job.cpus() / job.ranks(), 1)),
      fmt::format("TRES=cpu={},mem={},node={}", job.cpus(), memory_text(job.memory_bytes()), job.nodes()),
      "Command=" + or_null(job.path()),
      "WorkDir=" + job.folder(),
      "Comment=" + or_null(job.comment()),
      "StdErr=" + row.path_of(job.errors().empty() ? job.output() : job.errors()),
      "StdOut=" + row.path_of(job.output())};
  return fmt::format("{}{}", fmt::join(lines, is_one_line ? " " : "\n   "), is_one_line ? "\n" : "\n\n");
}

}  // namespace weft::shims
