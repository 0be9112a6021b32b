#include "app/remote/remote_run.hpp"

#include <fmt/core.h>

#include "client/tasks/record.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// Gives the Unix time at which the run was started or last resumed.
Seconds started_at(const RunFolder& run) {
  return std::chrono::file_clock::to_sys(std::filesystem::last_write_time(run.workflow())).time_since_epoch();
}

std::optional<RemoteRun> find_sent(const HostConfig& config, const std::string& typed) {
  const auto is_here = [](const std::string& folder) {
    std::error_code gone;
    return std::filesystem::equivalent(folder, ".", gone);
  };
  std::optional<RemoteRun> latest;
  for (const client::Record& record : client::Record::all()) {
    const bool is_named =
        typed.empty() ? is_here(record.origin) || is_here(record.bundle.results)
                      : typed == record.id || typed == record.run.job_id || typed == record.run_folder();
    if (is_named && (!config.is_given() || record.host.name == config.name))
      latest = {record.host, record.run_folder(), record.id};
  }
  if (latest && !config.program.empty()) latest->host.program = config.program;
  return latest;
}

}  // namespace

client::Host HostConfig::host() const {
  client::Host host = client::recall_host(name);
  if (!program.empty()) host.program = program;
  if (!folder.empty()) host.folder = folder.starts_with("~/") ? folder.substr(2) : folder;
  return host;
}

bool RemoteRun::is_unsent() const {
  return !id.empty() && client::Record::read(id).state == client::State::sending;
}

bool RemoteRun::was_sent_from_here() const {
  return !id.empty() && client::Record::read(id).adopted_run.empty();
}

void RemoteRun::cancel_unsent() const { client::Tasks(host).cancel(id); }

int RemoteRun::run_weft(os::Arguments command, const os::Arguments& rest,
                        const client::Tasks::Printer& output, const client::Tasks::Printer& errors) const {
  if (is_unsent())
    throw InputError(
        fmt::format("{} is not known to have reached Slurm; weft fetch {} goes on sending it", id, id));
  command.insert(command.end(), {"--", run});
  command.insert(command.end(), rest.begin(), rest.end());
  return client::Tasks(host).run_weft(command, output, errors);
}

std::optional<RemoteRun> find_remote_run(const HostConfig& config, const std::string& typed) {
  if (config.is_given()) return require_remote_run(config, typed);
  const bool is_number = typed.find_first_not_of("0123456789") == std::string::npos;
  if (!typed.empty() && (RunFolder(typed).holds_run() || (is_number && slurm::is_configured())))
    return std::nullopt;
  std::optional<RemoteRun> sent = find_sent(config, typed);
  const auto own = sent && typed.empty() ? run_index::latest_started_here() : std::nullopt;
  return own && started_at(*own) > client::Record::read(sent->id).sent_at ? std::nullopt : sent;
}

RemoteRun require_remote_run(const HostConfig& config, const std::string& typed) {
  if (auto sent = find_sent(config, typed)) return std::move(*sent);
  if (typed.empty())
    throw InputError(fmt::format("no run was sent{} from this folder; name one, or see weft fetch --list",
                                 config.is_given() ? " to " + config.name : ""));
  if (!config.is_given())
    throw InputError(fmt::format(
        "no run '{}' was sent from this machine; for one that was started on a cluster, give --host", typed));
  return {config.host(), typed, {}};
}

}  // namespace weft::app
