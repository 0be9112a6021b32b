#include "cli/flags/host_flags.hpp"

#include <fmt/core.h>

#include "cli/console/sent_jobs.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

/// Or last resumed, after 1970.
Seconds started_at(const RunFolder& run) {
  return std::chrono::file_clock::to_sys(std::filesystem::last_write_time(run.workflow())).time_since_epoch();
}

}  // namespace

int RemoteRun::ask(os::Arguments command, const os::Arguments& rest,
                   const client::Tasks::Printer& output) const {
  if (!id.empty() && client::Record::read(id).state == client::State::sending)
    throw InputError(
        fmt::format("{} is not known to have reached Slurm; weft fetch {} goes on sending it", id, id));
  command.insert(command.end(), {"--", run});
  command.insert(command.end(), rest.begin(), rest.end());
  return client::Tasks(host).run_weft(command, output, print_aside);
}

void HostFlags::declare(Flags& flags) {
  flags.option("--host", "HOST", name_, "A cluster's login node, as ssh takes it");
  flags.option("--remote-weft", "PATH", program_, "weft there, if a login shell does not find it");
}

void HostFlags::declare_folder(Flags& flags) {
  flags.option("--remote-dir", "DIR", folder_, "Where jobs' files go there; ~/weft-jobs if never given");
}

client::Host HostFlags::host() const {
  client::Host host = client::recall_host(name_);
  if (!program_.empty()) host.program = program_;
  if (!folder_.empty()) host.folder = folder_.starts_with("~/") ? folder_.substr(2) : folder_;
  return host;
}

std::optional<RemoteRun> HostFlags::find_sent(const std::string& typed) const {
  const auto is_here = [](const std::string& folder) {
    std::error_code gone;
    return std::filesystem::equivalent(folder, ".", gone);
  };
  std::optional<RemoteRun> latest;
  for (const client::Record& record : client::Record::all()) {
    const bool is_named =
        typed.empty() ? is_here(record.origin) || is_here(record.bundle.results)
                      : typed == record.id || typed == record.run.job_id || typed == record.run_folder();
    if (is_named && (!is_given() || record.host.name == name_))
      latest = {record.host, record.run_folder(), record.id};
  }
  if (latest && !program_.empty()) latest->host.program = program_;
  return latest;
}

std::optional<RemoteRun> HostFlags::find(const std::string& typed) const {
  if (is_given()) return require(typed);
  const bool is_number = typed.find_first_not_of("0123456789") == std::string::npos;
  if (!typed.empty() && (RunFolder(typed).holds_run() || (is_number && slurm::is_configured())))
    return std::nullopt;
  std::optional<RemoteRun> sent = find_sent(typed);
  const auto own = sent && typed.empty() ? run_index::latest_started_here() : std::nullopt;
  return own && started_at(*own) > client::Record::read(sent->id).sent_at ? std::nullopt : sent;
}

RemoteRun HostFlags::require(const std::string& typed) const {
  if (auto sent = find_sent(typed)) return std::move(*sent);
  if (typed.empty())
    throw InputError(fmt::format("no run was sent{} from this folder; name one, or see weft fetch --list",
                                 is_given() ? " to " + name_ : ""));
  if (!is_given())
    throw InputError(fmt::format(
        "no run '{}' was sent from this machine; for one that was started on a cluster, give --host", typed));
  return {host(), typed, {}};
}

bool announce_sent(const client::Progress& job) {
  print_aside(job.remarks);
  if (job.state != client::State::sending) return true;
  say(job.trouble);
  say(fmt::format(
      "{} is not known to have reached Slurm; weft fetch {} goes on from here, and never submits it twice",
      job.id, job.id));
  return false;
}

client::Progress watch_sent(client::Tasks& tasks, const std::string& id) {
  std::string shown;
  return tasks.wait(id, [&](const client::Progress& job) {
    const std::string line = report::sent_job_line(job);
    if (std::exchange(shown, line) != line && !has_ended(job.state)) say(line);
  });
}

}  // namespace weft::cli
