#include "app/doctor/host_diagnosis.hpp"

#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include <dlfcn.h>
#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "app/doctor/settings_diagnosis.hpp"
#include "app/planning/known_speeds.hpp"
#include "base/os/host.hpp"
#include "base/os/matches.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

/// Gives the version in the form 22.05.8.
std::string normal_version(const std::string& text) {
  std::istringstream words(text.substr(std::min(text.find_first_of("0123456789"), text.size())));
  int major = 0;
  int minor = 0;
  int patch = 0;
  char dot = 0;
  words >> major >> dot >> minor >> dot >> patch;
  return fmt::format("{}.{:02}.{}", major, minor, patch);
}

std::string release_of(const std::string& version) { return version.substr(0, version.rfind('.')); }

/// Gives the version of Slurm that the plugin was built for, or an empty string if it cannot be loaded.
std::string version_of_plugin(const os::Path& file) {
  const std::unique_ptr<void, int (*)(void*)> plugin(dlopen(file.c_str(), RTLD_LAZY), dlclose);
  const auto* const version =
      plugin ? static_cast<const std::uint32_t*>(dlsym(plugin.get(), "plugin_version")) : nullptr;
  return version == nullptr
             ? ""
             : fmt::format("{}.{:02}.{}", *version >> 16U, (*version >> 8U) & 255U, *version & 255U);
}

os::Path installed_plugin(const std::string& name, const os::Path& weft_program) {
  const os::Path prefix = weft_program.parent_path().parent_path();
  const os::Path in_build = prefix / "lib" / name;
  return std::filesystem::exists(in_build) ? in_build : prefix / WEFT_PLUGIN_FOLDER / name;
}

/// Gives the words of weft's line, in the file or in one that it includes.
std::vector<std::string> plugstack_line(const os::Path& file) {
  std::vector<os::Path> files{file};
  for (std::size_t next = 0; next < std::min<std::size_t>(files.size(), 1000); ++next) {
    std::ifstream lines(files[next]);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream text(line.substr(0, line.find('#')));
      std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
      if (words.size() > 1 && words[1].ends_with("spank_weft.so")) return words;
      if (words.size() > 1 && words[0] == "include")
        std::ranges::copy(os::matches_of(files[next].parent_path() / words[1]), std::back_inserter(files));
    }
  }
  return {};
}

Finding spank_finding(const std::string& client, const os::Path& weft_program) {
  // This host's slurm.conf counts here, and it may differ from the controller's.
  std::string configured;
  std::ifstream settings(os::variable("SLURM_CONF").value_or("/etc/slurm/slurm.conf"));
  for (std::string line; std::getline(settings, line);) {
    if (in_lower_case(line).starts_with("plugstackconfig="))
      configured = trimmed(line.substr(0, line.find('#')).substr(line.find('=') + 1));
  }
  const os::Path file = slurm::site_folder() / (configured.empty() ? "plugstack.conf" : configured);
  const std::vector<std::string> line = plugstack_line(file);
  const std::string wanted = fmt::format(
      "optional {} weft={}", installed_plugin("spank_weft.so", weft_program).native(), weft_program.native());
  if (line.empty())
    return {Finding::fault, "spank", "sbatch has no --dag; weft submit works without it",
            fmt::format("add to {} on every host: {}", file.native(), wanted)};
  if (os::capture({"sbatch", "--help"}).output.find("--dag") == std::string::npos) {
    const std::string built_for = version_of_plugin(line[1]);
    if (built_for.empty())
      return {Finding::fault, "spank", "sbatch cannot load " + line[1],
              fmt::format("make its line in {}: {}", file.native(), wanted)};
    return {Finding::fault, "spank",
            fmt::format("{} is built for Slurm {}, and sbatch is {}", line[1], built_for, client),
            "build the plugins again against this Slurm's headers"};
  }
  const auto setting =
      std::ranges::find_if(line, [](const std::string& word) { return word.starts_with("weft="); });
  const std::string program = setting == line.end() ? "weft" : setting->substr(setting->find('=') + 1);
  const auto found = os::find_program(program, os::variable("PATH").value_or(""));
  const std::string version =
      found && access(found->c_str(), X_OK) == 0 ? os::capture({*found, "--version"}).output : "";
  if (version == "weft " WEFT_VERSION "\n")
    return {Finding::ok, "spank", "sbatch has --dag, and runs " + program};
  return {Finding::fault, "spank",
          fmt::format("the plugin runs {}, which is not weft {}", program, WEFT_VERSION),
          fmt::format("make its line in {}: {}", file.native(), wanted)};
}

Finding job_submit_finding(const std::string& controller, const os::Path& weft_program) {
  os::Path file = installed_plugin("job_submit_weft.so", weft_program);
  for (const os::Path folder : split(slurm::setting("PluginDir"), ':')) {
    if (!std::filesystem::exists(folder / file.filename())) continue;
    file = folder / file.filename();
    break;
  }
  if (const std::string built_for = version_of_plugin(file); !built_for.empty() && built_for != controller) {
    return {
        slurm::has_job_submit_plugin() ? Finding::fault : Finding::note, "job_submit",
        fmt::format("{} is built for Slurm {}, and slurmctld is {}", file.native(), built_for, controller),
        "build the plugins again against this Slurm's headers; slurmctld will not start with that one"};
  }
  if (slurm::has_job_submit_plugin()) return {Finding::ok, "job_submit", "slurmctld has it"};
  return {Finding::ok, "job_submit",
          "slurmctld does not have this optional plugin, so only weft itself applies weft.conf"};
}

Finding policy_finding() try {
  const sbatch::SitePolicy policy = slurm::site_policy();
  const os::Path file = slurm::site_folder() / "weft.conf";
  const auto require_known = [&](const std::vector<std::string>& names, std::string_view kind, auto exists) {
    if (const auto name = std::ranges::find_if_not(names, exists); name != names.end())
      throw std::invalid_argument(
          fmt::format("{} names the {} '{}', which does not exist", file.native(), kind, *name));
  };
  require_known(policy.users, "user",
                [](const std::string& name) { return getpwnam(name.c_str()) != nullptr; });
  require_known(policy.groups, "group",
                [](const std::string& name) { return getgrnam(name.c_str()) != nullptr; });
  require_known(policy.partitions, "partition", [](const std::string& name) {
    return os::capture({"scontrol", "--all", "show", "partition=" + name}).code == 0;
  });
  const std::string partition = policy.partitions.empty() ? "" : policy.partitions.front();
  if (const std::string objection = policy.objection_to({getuid(), getgid(), partition}); !objection.empty())
    return {Finding::note, "site file", objection,
            "the admin can add you to Users or Groups in " + file.native()};
  return {Finding::ok, "site file",
          file.native() + (std::filesystem::exists(file) ? " is sound"
                                                         : " is not there, so anyone may run any workflow")};
} catch (const std::invalid_argument& unknown) {
  return {Finding::fault, "site file", unknown.what(), "correct that name"};
} catch (const std::runtime_error& mistake) {
  return {Finding::fault, "site file", mistake.what(), "correct that line; until then no workflow is taken"};
}

Finding speeds_finding(Observer& observer) try {
  if (hides_node_data()) return {Finding::ok, "speeds", "each run measures the nodes that Slurm gives it"};
  Platform nodes;
  std::set<std::string> seen;
  for (const slurm::NodeRecord& record : slurm::read_node_records()) {
    if (seen.insert(record.node.name).second) nodes.nodes.add(record.node);
  }
  const std::string caveat = recall_speeds(slurm::setting("ClusterName"), nodes, observer);
  if (caveat.empty()) return {Finding::ok, "speeds", "all nodes have been measured"};
  return {Finding::note, "speeds", caveat.substr(0, caveat.find_first_of(",;")),
          "as the admin, for each group of nodes: salloc -w NODES --exclusive --mem=0 weft probe --site"};
} catch (const std::runtime_error& mistake) {
  return {Finding::fault, "speeds", mistake.what(),
          "remove that file, and write it again with weft probe --site"};
}

}  // namespace

std::optional<Finding> find_slurm_fault() {
  if (!os::find_program("sbatch", os::variable("PATH").value_or("")) || !slurm::is_configured())
    return Finding{Finding::fault, "slurm",
                   "this host has no sbatch or no slurm.conf; weft run works without them",
                   "run this on a login node, or set PATH and SLURM_CONF"};
  try {
    slurm::setting("SLURM_VERSION");
    return std::nullopt;
  } catch (const std::runtime_error& failure) {
    const bool is_plugin_dir = std::string_view(failure.what()).find("PluginDir") != std::string_view::npos;
    return Finding{Finding::fault, is_plugin_dir ? "PluginDir" : "slurm", failure.what(),
                   is_plugin_dir ? kPluginDirMend : "see that slurmctld and munged run, with scontrol ping"};
  }
}

std::vector<Finding> diagnose_submit_host(const os::Path& weft_program, const TrialJob& job,
                                          Observer& observer) {
  const std::string client = normal_version(os::capture({"sbatch", "--version"}).output);
  const std::string controller = normal_version(slurm::setting("SLURM_VERSION"));
  const bool is_too_old = release_of(controller) < "22.05";
  const Finding versions{is_too_old ? Finding::fault : Finding::ok, "versions",
                         fmt::format("weft {}, sbatch {}, slurmctld {}", WEFT_VERSION, client, controller),
                         is_too_old ? "weft needs Slurm 22.05 or later" : ""};
  std::vector findings{versions, guarded("spank", [&] { return spank_finding(client, weft_program); }),
                       guarded("job_submit", [&] { return job_submit_finding(controller, weft_program); }),
                       policy_finding(), guarded("limits", [&] { return job.check_limits(); })};
  std::ranges::move(diagnose_settings(), std::back_inserter(findings));
  findings.push_back(guarded("speeds", [&] { return speeds_finding(observer); }));
  return findings;
}

}  // namespace weft::app
