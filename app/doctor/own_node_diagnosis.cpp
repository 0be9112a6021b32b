#include "app/doctor/own_node_diagnosis.hpp"

#include <array>
#include <fstream>
#include <set>

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "agent/memory/node_memory.hpp"
#include "agent/memory/task_cgroups.hpp"
#include "app/doctor/settings_diagnosis.hpp"
#include "app/sites/agent_grant.hpp"
#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/os/matches.hpp"
#include "base/text.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {
namespace {

Finding disk_finding(const std::string& node, const os::Path& folder) {
  constexpr auto kShared =
      std::to_array<std::int64_t>({NFS_SUPER_MAGIC, 0x00C36400 /* Ceph */, 0x0BD00BD0 /* Lustre */,
                                   0x47504653 /* GPFS */, 0x19830326 /* BeeGFS */});
  constexpr Bytes kLittle = Bytes::mebibytes(1024);
  const std::string mend =
      "set TmpFS in slurm.conf to a local disk that all may write; a user can set TMPDIR or --dag-local-dir";
  try {
    os::replace_file(os::PrivateFolder(folder).path() / "trial", "trial");
  } catch (const std::system_error& failure) {
    return {Finding::fault, "local disk", fmt::format("{}: {}", node, failure.what()), mend};
  }
  struct statfs facts{};
  statfs(folder.c_str(), &facts);
  const Bytes room{static_cast<std::int64_t>(facts.f_bavail) * facts.f_bsize};
  const std::string what = fmt::format("{}: {} has {} free", node, folder.native(), to_text(room));
  if (std::ranges::count(kShared, facts.f_type) > 0)
    return {Finding::note, "local disk", what + ", and is a network file system", mend};
  if (room < kLittle) return {Finding::note, "local disk", what, mend};
  return {Finding::ok, "local disk", what + (facts.f_type == TMPFS_MAGIC ? ", in memory" : "")};
}

Finding memory_finding(const std::string& node) {
  const agent::MemoryLimit limit = agent::NodeMemory().tightest_limit();
  const std::string enforcer = limit.is_cgroup
                                   ? fmt::format("a cgroup holds the step to {}", to_text(Bytes{limit.total}))
                                   : "only the machine's memory limits the step";
  const std::string method = agent::TaskCgroups(agent::Cgroup::own()).is_in_use()
                                 ? "each task gets a cgroup of its own"
                                 : "weft watches each task's memory, as no cgroup is delegated";
  return {Finding::ok, "memory", fmt::format("{}: {}, and {}", node, enforcer, method)};
}

/// Reads a list like /dev/nvidia[0-1,4],/dev/other.
std::vector<std::string> expand_files(std::string list) {
  for (std::size_t comma = 0; (comma = list.find(",/", comma)) != std::string::npos;) list[comma] = '\n';
  std::vector<std::string> files;
  for (const os::Path pattern : split(list, '\n')) {
    for (const std::string& name : expand_hostlist(pattern.filename().native(), limits::kCores))
      files.push_back(pattern.parent_path() / name);
  }
  return files;
}

/// Gives the files of this node's GPUs: those that gres.conf names, or else the drivers' own.
std::set<os::Path> gpu_files() {
  std::set<os::Path> files;
  std::ifstream lines(
      os::Path(os::variable("SLURM_CONF").value_or("/etc/slurm/slurm.conf")).replace_filename("gres.conf"));
  for (std::string line; std::getline(lines, line);) {
    std::map<std::string, std::string> fields = slurm::fields_of(line.substr(0, line.find('#')));
    if (fields["Name"] != "gpu" || fields["File"].empty()) continue;
    for (const std::string& file : expand_files(fields["File"])) {
      if (std::error_code missing; std::filesystem::exists(file, missing)) files.insert(file);
    }
  }
  for (const char* pattern : {"/dev/nvidia[0-9]*", "/dev/dri/renderD*"}) {
    if (files.empty()) std::ranges::copy(os::matches_of(pattern), std::inserter(files, files.end()));
  }
  return files;
}

bool may_open(const os::Path& device) {
  return os::Fd(open(device.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)).is_open() ||
         (errno != EPERM && errno != EACCES);
}

Finding gpu_finding(const slurm::StepShare& share) {
  const std::size_t granted = share.gpus.size();
  if (granted == 0)
    return {Finding::fault, "GPUs", share.node + ": the job has some, and Slurm gave the step none",
            "see that srun --gres=gpu:1 works inside a job there"};
  const std::set<os::Path> files = gpu_files();
  const auto opened = static_cast<std::size_t>(std::ranges::count_if(files, may_open));
  const std::string what = fmt::format("{}: the step has {}, and can open {} of {}", share.node,
                                       counted(granted, "GPU"), opened, counted(files.size(), "device file"));
  if (opened < granted)
    return {Finding::fault, "GPUs", what, "check the driver, the files' modes, and File= in gres.conf"};
  if (opened > granted)
    return {Finding::note, "GPUs", what,
            "ConstrainDevices=yes in cgroup.conf keeps a job from the GPUs of others"};
  return {Finding::ok, "GPUs", what};
}

}  // namespace

std::vector<Finding> diagnose_this_node(const NodeQuestions& questions) {
  const slurm::StepShare share = slurm::StepShare::of_this_process();
  std::vector findings{disk_finding(share.node, local_disk(questions.tmp_fs)),
                       guarded("memory", [&] { return memory_finding(share.node); })};
  if (questions.has_gpus) findings.push_back(guarded("GPUs", [&] { return gpu_finding(share); }));
  if (auto fault = find_missing_plugin_folder(questions.plugin_dir)) findings.push_back(std::move(*fault));
  if (!os::exists_after_refresh(questions.shared_folder))
    findings.push_back({Finding::fault, "shared disk",
                        fmt::format("{} does not see {}", share.node, questions.shared_folder),
                        "submit from a folder that all nodes share"});
  return findings;
}

Visibility visibility_of(const std::string& file) {
  if (access(file.c_str(), F_OK) == 0) return Visibility::at_once;
  return os::exists_after_refresh(file) ? Visibility::after_refresh : Visibility::hidden;
}

}  // namespace weft::app
