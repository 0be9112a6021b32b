#include "app/doctor/node_diagnosis.hpp"

#include <fmt/core.h>

#include "app/doctor/network_diagnosis.hpp"
#include "app/doctor/own_node_diagnosis.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// Every node looks for a file before and after this one makes it, as nodes look for a task's output.
Finding caching_finding(const slurm::Allocation& allocation, const os::Path& weft_program,
                        const os::Path& folder) try {
  const os::PrivateFolder trial(folder);
  const os::Path file = trial.path() / "trial";
  const auto look = [&] {
    const os::Arguments program{weft_program, "doctor", "--part", "file", "--", file};
    return split(slurm::ask(slurm::Allocation::once_on_each_of(allocation.nodes, program,
                                                               allocation.read_grant().gpu_flags(false))),
                 '\n');
  };
  look();
  os::replace_file(file, "trial");
  const std::vector<std::string> answers = look();
  const auto any_is = [&](Visibility answer) {
    return std::ranges::count(answers, std::to_string(static_cast<int>(answer))) > 0;
  };
  if (any_is(Visibility::hidden))
    return {
        Finding::fault, "shared disk", fmt::format("some nodes do not see a new file in {}", folder.native()),
        "submit from a folder that all nodes share; if they share this one, shorten its caching of names"};
  return {Finding::ok, "shared disk",
          any_is(Visibility::after_refresh)
              ? fmt::format("nodes cache the names in {}, and weft's refresh shows them a new file",
                            folder.native())
              : fmt::format("all nodes saw a new file in {}", folder.native())};
} catch (const std::system_error& failure) {
  return {Finding::note, "shared disk", std::string("its caching was not checked: ") + failure.what(),
          "run weft doctor in a shared folder that you may write in"};
}

/// A step has GPUs on all its nodes or on none.
void check_each_node(const slurm::Allocation& allocation, const os::Path& weft_program,
                     const std::string& folder, NodeDiagnosis& diagnosis) {
  const slurm::JobGrant grant = allocation.read_grant();
  std::map<bool, std::vector<std::string>> by_kind;
  for (const auto& [node, share] : grant.shares) by_kind[share.gpus > 0].push_back(node);
  for (const auto& [has_gpus, nodes] : by_kind) {
    const os::Arguments program{weft_program,
                                "doctor",
                                "--part",
                                has_gpus ? "gpu-node" : "node",
                                "--",
                                slurm::setting("TmpFS"),
                                slurm::setting("PluginDir"),
                                folder};
    const os::Captured answer =
        os::capture(slurm::Allocation::once_on_each_of(nodes, program, grant.gpu_flags_for(nodes)));
    diagnosis.printed += answer.output;
    diagnosis.has_printed_fault |= answer.code != 0;
    if (answer.code != 0 && answer.output.find("FAULT") == std::string::npos)
      diagnosis.findings.push_back(
          {Finding::fault, "nodes", first_line(answer.errors),
           "see that srun works, and that weft is at " + weft_program.native() + " on every node"});
  }
  if (!by_kind.contains(true) && slurm::setting("GresTypes").find("gpu") != std::string::npos)
    diagnosis.findings.push_back(
        {Finding::note, "GPUs", "the job had none, so none was checked", "run weft doctor -- --gres=gpu:1"});
}

NodeDiagnosis diagnose_allocation(const slurm::Allocation& allocation, const os::Path& weft_program,
                                  Observer& observer) {
  const std::string folder = os::variable("SLURM_SUBMIT_DIR").value_or(std::filesystem::current_path());
  NodeDiagnosis diagnosis;
  try {
    check_each_node(allocation, weft_program, folder, diagnosis);
  } catch (const std::runtime_error& failure) {
    diagnosis.findings.push_back(
        {Finding::fault, "nodes", failure.what(), "see to that, and run weft doctor again"});
  }
  diagnosis.findings.push_back(
      guarded("shared disk", [&] { return caching_finding(allocation, weft_program, folder); }));
  std::ranges::move(diagnose_network(allocation, weft_program, observer),
                    std::back_inserter(diagnosis.findings));
  return diagnosis;
}

/// The coordinator of a run is on a node too, so the checks start from one.
NodeDiagnosis diagnose_new_allocation(const os::Path& weft_program, const TrialJob& job) {
  os::Arguments command{"salloc", "--quiet", "--job-name=weft-doctor", "--immediate=20"};
  std::ranges::move(job.salloc_flags(), std::back_inserter(command));
  command.insert(command.end(), {"srun", "--nodes=1", "--ntasks=1", "--overlap", "--quiet", weft_program,
                                 "doctor", "--part", "nodes"});
  const os::Captured answer = os::capture(command);

  const bool has_printed_fault = answer.output.find("FAULT") != std::string::npos;
  if (answer.code == 0 || has_printed_fault) return {answer.output, has_printed_fault};
  if (answer.errors.find("timed out") != std::string::npos || answer.errors.find("busy") != std::string::npos)
    return {.printed = answer.output,
            .findings = {{Finding::note, "nodes", "none was free, so none was checked",
                          "run weft doctor inside salloc, or give salloc's flags after --"}}};
  return {.printed = answer.output,
          .findings = {{Finding::fault, "nodes", "they were not checked: " + first_line(answer.errors),
                        "give -A, -p or -q if the site needs them, and other flags for salloc after --; weft "
                        "must be at the "
                        "same path on every node"}}};
}

}  // namespace

NodeDiagnosis diagnose_nodes(const os::Path& weft_program, const TrialJob& job, Observer& observer) {
  const auto allocation = slurm::Allocation::around_us();
  return allocation ? diagnose_allocation(*allocation, weft_program, observer)
                    : diagnose_new_allocation(weft_program, job);
}

}  // namespace weft::app
