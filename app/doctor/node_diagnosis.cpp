#include "app/doctor/node_diagnosis.hpp"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "app/sites/agent_grant.hpp"
#include "app/sites/slurm_site.hpp"
#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "runtime/fleet/probe.hpp"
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

Finding ports_finding(const slurm::Allocation& allocation, const os::Path& weft_program, Observer& observer) {
  const std::string mend =
      "let these nodes open TCP connections to each other on the ports of net.ipv4.ip_local_port_range; "
      "WEFT_INTERFACE chooses a network";
  os::SignalQueue signals;
  const SlurmSite site(allocation, std::nullopt, weft_program, observer);
  Fleet fleet(site.launch(), std::nullopt, {std::chrono::seconds(4)}, signals);
  std::vector<std::string> cut_off;
  for (const NodeId node : fleet.nodes()) {
    if (!fleet.is_up(node)) cut_off.push_back(fleet.name(node));
  }
  if (!cut_off.empty())
    return {Finding::fault, "ports",
            fmt::format("no agent on {} reached {}", compress_hostlist(cut_off), os::host_name()), mend};
  if (fleet.size() == 1)
    return {Finding::note, "ports", "only " + fleet.name(NodeId{0}) + " was free, so no link was tried",
            "run weft doctor -- -N 2"};
  Platform platform = site.platform();
  const PerNode<std::optional<Connection>> interfaces = measure_interfaces(fleet, platform);
  for (const NodeId node : fleet.nodes()) {
    if (!interfaces[node]) cut_off.push_back(fleet.name(node));
  }
  if (!cut_off.empty())
    return {Finding::fault, "ports", compress_hostlist(cut_off) + " cannot exchange files with other nodes",
            mend};
  return {
      Finding::ok, "ports",
      fmt::format("agents on {} reach the coordinator and each other", compress_hostlist(allocation.nodes))};
}

NodeDiagnosis diagnose_allocation(const slurm::Allocation& allocation, const os::Path& weft_program,
                                  Observer& observer) {
  const std::string folder = os::variable("SLURM_SUBMIT_DIR").value_or(std::filesystem::current_path());
  const os::Captured disks = os::capture(slurm::Allocation::once_on_each_of(
      allocation.nodes, {weft_program, "doctor", "--part", "disk", "--", slurm::setting("TmpFS"), folder}));
  const auto with = [&](Finding finding) {
    return NodeDiagnosis{disks.output, disks.code != 0, {std::move(finding)}};
  };
  if (disks.code != 0 && disks.output.find("FAULT") == std::string::npos)
    return with({Finding::fault, "nodes", disks.errors.substr(0, disks.errors.find('\n')),
                 "install weft at " + weft_program.native() + " on every node"});
  try {
    return with(ports_finding(allocation, weft_program, observer));
  } catch (const std::runtime_error& failure) {
    return with({Finding::fault, "nodes", std::string("their ports were not checked: ") + failure.what(),
                 "see to that, and run weft doctor again"});
  }
}

/// The coordinator of a run is on a node too, so the checks of ports start from one.
NodeDiagnosis diagnose_new_allocation(const os::Path& weft_program, const os::Arguments& salloc_flags) {
  os::Arguments command{"salloc",      "--quiet",  "--job-name=weft-doctor",
                        "--nodes=1-4", "--time=3", "--immediate=20"};
  command.insert(command.end(), salloc_flags.begin(), salloc_flags.end());
  command.insert(command.end(), {"srun", "--nodes=1", "--ntasks=1", "--overlap", "--quiet", weft_program,
                                 "doctor", "--part", "nodes"});
  const os::Captured answer = os::capture(command);

  if (!answer.output.empty()) return {answer.output, answer.code != 0};
  if (answer.errors.find("timed out") != std::string::npos || answer.errors.find("busy") != std::string::npos)
    return {.findings = {{Finding::note, "nodes", "none was free, so none was checked",
                          "run weft doctor inside salloc, or give salloc's flags after --"}}};
  return {
      .findings = {
          {Finding::fault, "nodes", "none was checked: " + answer.errors.substr(0, answer.errors.find('\n')),
           "weft must be at the same path on every node; salloc's flags, such as an account, go after --"}}};
}

}  // namespace

NodeDiagnosis diagnose_nodes(const os::Path& weft_program, const os::Arguments& salloc_flags,
                             Observer& observer) {
  const auto allocation = slurm::Allocation::around_us();
  return allocation ? diagnose_allocation(*allocation, weft_program, observer)
                    : diagnose_new_allocation(weft_program, salloc_flags);
}

std::vector<Finding> diagnose_this_node(const std::string& tmp_fs, const std::string& shared_folder) {
  const std::string node = slurm::StepShare::of_this_process().node;
  std::vector findings{disk_finding(node, local_disk(tmp_fs))};
  if (!os::exists_after_refresh(shared_folder))
    findings.push_back({Finding::fault, "shared disk", fmt::format("{} does not see {}", node, shared_folder),
                        "submit from a folder that all nodes share"});
  return findings;
}

}  // namespace weft::app
