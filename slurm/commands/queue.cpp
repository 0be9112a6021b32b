#include "slurm/commands/queue.hpp"

#include <algorithm>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

std::string batch_script_of(const std::string& job_id) {
  os::Captured answer = os::capture({"scontrol", "write", "batch_script", job_id, "-"});
  // An interactive job has no script. Any other failure must not pass for "no such job".
  const bool has_none = answer.errors.find("Invalid job id") != std::string::npos ||
                        answer.errors.find("script not specified") != std::string::npos;
  if (answer.code != 0 && !has_none) throw std::runtime_error("scontrol failed: " + answer.errors);
  return std::move(answer.output);
}

std::string batch_host_of(const std::string& job_id) {
  const std::string line = ask({"squeue", "--all", "--noheader", "--jobs=" + job_id, "--format=%B"});
  return line.substr(0, line.find('\n'));
}

JobTime JobTime::of(const std::string& job_id) {
  const std::string answer = ask({"squeue", "--all", "--noheader", "--jobs=" + job_id, "--format=%l %L"});
  const std::vector<std::string> times = split(answer.substr(0, answer.find('\n')), ' ');
  const auto is_time = [](const std::string& text) { return text.find(':') != std::string::npos; };
  if (times.size() != 2 || !is_time(times[0])) return {};
  return {formats::parse_time_limit(times[0]),
          (is_time(times[1]) ? formats::parse_time_limit(times[1]) : std::nullopt).value_or(Seconds{0})};
}

std::optional<Forecast> forecast_in(const std::string& answer) {
  constexpr std::string_view kStart = " to start at ";
  constexpr std::string_view kPartition = " in partition ";
  for (const std::string& line : split(answer, '\n')) {
    const std::size_t start = line.find(kStart);
    const std::size_t partition = line.rfind(kPartition);
    if (start == std::string::npos || partition == std::string::npos) continue;
    return Forecast{
        later(Seconds(std::strtod(&line[start + kStart.size()], nullptr)) - os::unix_now(), Seconds{0}),
        line.substr(partition + kPartition.size())};
  }
  return std::nullopt;
}

void pass_on_dependents(const std::string& job_id, const std::string& successor) {
  for (const std::string& line :
       split(ask({"squeue", "--me", "--all", "--noheader", "--states=PENDING", "--format=%F %E"}), '\n')) {
    const std::string waiter = line.substr(0, line.find(' '));
    // The conditions look like afterok:12(unfulfilled),afterany:13(unfulfilled).
    std::string conditions = line.substr(line.find(' ') + 1);
    const std::size_t ours = conditions.find(":" + job_id + "(");
    if (waiter == successor || ours == std::string::npos) continue;
    conditions.replace(ours + 1, job_id.size(), successor);
    for (std::size_t open = 0; (open = conditions.find('(')) != std::string::npos;)
      conditions.erase(open, std::min(conditions.find(')', open), conditions.size()) + 1 - open);
    os::capture({"scontrol", "update", "JobId=" + waiter, "Dependency=" + conditions});
  }
}

std::vector<std::string> nodes_named_by(const std::string& job_id) {
  const std::string line = ask({"squeue", "--all", "--noheader", "--jobs=" + job_id, "--format=%n"});
  return expand_hostlist(line.substr(0, line.find('\n')), limits::kNodes);
}

bool change_pin(const std::string& job_id, const std::vector<std::string>& nodes) {
  // Were the job to begin meanwhile, Slurm would refuse a list that is not part of the job's nodes.
  return os::capture({"scontrol", "update", "JobId=" + job_id, "ReqNodeList=" + compress_hostlist(nodes)})
             .code == 0;
}

bool is_running(const std::string& job_id) {
  return std::ranges::count(split(ask({"squeue", "--me", "--all", "--noheader", "--states=RUNNING,SUSPENDED",
                                       "--format=%A"}),
                                  '\n'),
                            job_id) > 0;
}

bool is_cancelled(const std::string& job_id) {
  std::map<std::string, std::string> fields =
      fields_of(ask({"scontrol", "--oneliner", "show", "job", job_id}));
  return fields["JobState"] != "RUNNING" && fields["JobState"] != "SUSPENDED" &&
         fields["Reason"] != "TimeLimit";
}

bool is_being_requeued(const std::string& job_id) try {
  const std::string count =
      ask({"squeue", "--all", "--noheader", "--states=all", "--jobs=" + job_id, "--Format=RestartCnt"});
  return std::strtol(count.c_str(), nullptr, 10) > restart_count();
} catch (const std::runtime_error&) {
  return false;
}

bool script_names(const std::string& script, const os::Path& run_folder) {
  return script.find(" " + shell_quote(run_folder.native()) + " ") != std::string::npos;
}

std::optional<std::string> find_job_for(const os::Path& run_folder) {
  // The newest job comes first, and is nearly always the one. weft's job shows no script file as its command.
  for (const std::string& line :
       split(ask({"squeue", "--me", "--all", "--noheader",
                  "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED,REQUEUED,REQUEUE_HOLD", "--sort=-i",
                  "--format=%A %o"}),
             '\n')) {
    std::string job_id = line.substr(0, line.find(' '));
    if (line.find('/') == std::string::npos && script_names(batch_script_of(job_id), run_folder))
      return job_id;
  }
  return std::nullopt;
}

}  // namespace weft::slurm
