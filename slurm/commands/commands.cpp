#include "slurm/commands/commands.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/text.hpp"

namespace weft::slurm {

bool is_configured() {
  std::error_code unreadable;
  if (os::variable("SLURM_CONF") || os::variable("SLURM_CONF_SERVER") ||
      std::filesystem::exists("/etc/slurm/slurm.conf", unreadable))
    return true;
  // Only Slurm knows where it was built to find its settings, and DNS is the last place where it looks. Any
  // other failure, such as a controller that is down, still means that there is a cluster.
  static const bool kFindsSettings =
      os::find_program("scontrol", os::variable("PATH").value_or("")) &&
      os::capture({"scontrol", "show", "hostnames", "any"}).errors.find("DNS SRV lookup failed") ==
          std::string::npos;
  return kFindsSettings;
}

std::string ask(const os::Arguments& command) {
  // Users set these to filter and reshape what the commands print.
  std::vector<std::string> environment = os::environment();
  std::erase_if(environment, [](const std::string& entry) {
    return entry.starts_with("SINFO_") || entry.starts_with("SQUEUE_") || entry.starts_with("SCANCEL_");
  });
  os::Captured answer = os::capture(command, {.environment = &environment});
  if (answer.code != 0) {
    const std::string& words = answer.errors.empty() ? answer.output : answer.errors;
    throw std::runtime_error(
        fmt::format("{} failed: {}", command.front(), words.substr(0, words.find('\n'))));
  }
  return std::move(answer.output);
}

std::map<std::string, std::string> fields_of(std::string_view line) {
  std::map<std::string, std::string> fields;
  for (const std::string& field : split(line, ' '))
    fields[field.substr(0, field.find('='))] = field.substr(field.find('=') + 1);
  return fields;
}

std::string setting(std::string_view name) {
  static const std::vector<std::string> kLines = split(ask({"scontrol", "show", "config"}), '\n');
  for (const std::string& line : kLines) {
    const std::size_t equals = line.find("= ");
    if (equals != std::string::npos && line.substr(0, line.find(' ')) == name) return line.substr(equals + 2);
  }
  return {};
}

bool has_job_submit_plugin() {
  return std::ranges::any_of(split(setting("JobSubmitPlugins"), ','), [](const std::string& plugin) {
    return plugin == "weft" || plugin == "job_submit/weft";
  });
}

std::vector<std::string> environment_outside_job() {
  std::vector<std::string> environment = os::environment();
  std::erase_if(environment, [](const std::string& entry) {
    return (entry.starts_with("SLURM") && !entry.starts_with("SLURM_CONF")) ||
           entry.starts_with("SRUN_DEBUG=") || entry.starts_with("SBATCH_WAIT=");
  });
  return environment;
}

}  // namespace weft::slurm
