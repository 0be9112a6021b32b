#include "app/doctor/settings_diagnosis.hpp"

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {
namespace {

bool setting_has(std::string_view name, const std::string& word) {
  return std::ranges::count(split(in_lower_case(slurm::setting(name)), ','), word) > 0;
}

/// scontrol shows a plugin that is not set as kind/none, or since 23.11 as (null).
bool has_plugin(std::string_view name) {
  const std::string plugin = slurm::setting(name);
  return !plugin.empty() && plugin != "(null)" && !plugin.ends_with("none");
}

Finding plugin_dir_finding() {
  return find_missing_plugin_folder(slurm::setting("PluginDir"))
      .value_or(Finding{Finding::ok, "PluginDir", "this host has each of its folders"});
}

Finding node_data_finding() {
  if (!hides_node_data()) return {Finding::ok, "node data", "users can read it, so weft can choose nodes"};
  return {Finding::note, "node data",
          "PrivateData hides it from users, so Slurm chooses the nodes of their jobs"};
}

Finding accounting_finding() {
  if (!has_plugin("AccountingStorageType")) return {Finding::ok, "accounting", "the site keeps none"};
  if (!has_plugin("JobAcctGatherType"))
    return {Finding::note, "accounting",
            "it gathers no usage, so sacct shows no processor time or memory for any job",
            "set JobAcctGatherType=jobacct_gather/cgroup in slurm.conf"};
  return {Finding::ok, "accounting",
          slurm::may_give_nodes_back()
              ? "it gathers usage"
              : "it gathers usage, and a job keeps its spare nodes, so that sacct shows all of it"};
}

Finding oom_kill_step_finding() {
  return {Finding::ok, "OOMKillStep",
          setting_has("TaskPluginParam", "oomkillstep")
              ? "it is set, and weft turns it off for the agents' step, so one task's overrun ends no other"
              : "it is not set"};
}

}  // namespace

bool hides_node_data() { return setting_has("PrivateData", "nodes"); }

std::optional<Finding> find_missing_plugin_folder(const std::string& plugin_dir) {
  for (const std::string& folder : split(plugin_dir, ':')) {
    if (std::error_code missing; !std::filesystem::is_directory(folder, missing))
      return Finding{
          Finding::fault, "PluginDir",
          fmt::format(
              "{} has no {}, so Slurm's programs stop there once they read the controller's slurm.conf",
              os::host_name(), folder),
          kPluginDirMend};
  }
  return std::nullopt;
}

std::vector<Finding> diagnose_settings() {
  return {plugin_dir_finding(), node_data_finding(), guarded("accounting", accounting_finding),
          oom_kill_step_finding()};
}

}  // namespace weft::app
