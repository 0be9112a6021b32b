#include "weft/cluster/queue.hpp"

#include "weft/cluster/commands.hpp"
#include "weft/model/hostlist.hpp"

namespace weft::slurm {

std::string batch_script_of(const std::string& job_id) {
  return os::capture({"scontrol", "write", "batch_script", job_id, "-"}).output;
}

bool script_names(const std::string& script, const os::Path& run_folder) {
  return script.find(" " + os::shell_quote(run_folder.native()) + " ") != std::string::npos;
}

std::optional<std::string> find_job_for(const os::Path& run_folder) {
  // Newest first, and only jobs whose script came on standard input, so the first is nearly always the one.
  for (const std::string& line :
       split(ask({"squeue", "--me", "--all", "--noheader", "--sort=-i", "--format=%A %o"}), '\n')) {
    const std::string job_id = line.substr(0, line.find(' '));
    if (line.ends_with(" (null)") && script_names(batch_script_of(job_id), run_folder)) return job_id;
  }
  return std::nullopt;
}

}  // namespace weft::slurm
