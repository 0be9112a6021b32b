#include "slurm/commands/job_grant.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_resources.hpp"

namespace weft::slurm {
namespace {

using JobFields = std::map<std::string, std::string>;

/// Zero means all of the node, and a node whose memory the site does not state has 1M.
std::optional<Bytes> memory_limit_in(const std::string& text) {
  if (std::strtod(text.c_str(), nullptr) <= 0) return std::nullopt;
  const Bytes memory = formats::parse_slurm_memory(text);
  return memory > Bytes::mebibytes(1) ? std::optional(memory) : std::nullopt;
}

/// Where Slurm does not schedule memory, it records no grant, and enforces what the job asked for.
std::optional<Bytes> requested_memory(JobFields& job, int cpus) {
  if (const auto each = memory_limit_in(job["MinMemoryCPU"])) return Bytes{each->count * cpus};
  return memory_limit_in(job["MinMemoryNode"]);
}

/// Reads `gres:gpu:2,gres:nic:1`, or `gres/gpu:2,gres/nic:1` from newer releases.
std::vector<std::string> gres_in(const std::string& tres) {
  constexpr std::string_view kPrefix = "gres";
  std::vector<std::string> found;
  for (const std::string& entry : split(tres, ',')) {
    if (entry.starts_with(kPrefix)) found.push_back(entry.substr(kPrefix.size() + 1));
  }
  return found;
}

/// weft hands out a node's GPUs without regard to their types, so a type counts only if all have it.
Supplies sole_gpu_type_in(const std::string& gres) {
  Supplies types = supplies_in(gres);
  std::erase_if(types, [&](const auto& entry) {
    return !entry.first.starts_with(kGpuTypePrefix) || entry.second.count != formats::count_gpus(gres);
  });
  return types;
}

std::vector<std::string> features_ensured_by(const std::string& constraint) {
  if (constraint == "(null)" || constraint.find_first_of("|*[(") != std::string::npos) return {};
  std::string names = constraint;
  std::ranges::replace(names, ',', '&');
  return split(names, '&');
}

}  // namespace

JobGrant JobGrant::parse(std::string_view record, const std::vector<std::string>& nodes,
                         const std::vector<int>& cpus) {
  JobGrant grant;
  for (std::size_t index = 0; index < nodes.size(); ++index)
    grant.shares[nodes[index]].cpus = index < cpus.size() ? cpus[index] : 1;

  JobFields job;
  for (const std::string& line : split(record, '\n')) {
    JobFields fields = fields_of(line);
    // Such a line looks like Nodes=n[1-2] CPU_IDs=0-1 Mem=2048 GRES=gpu:a100:3(IDX:0,2-3).
    if (!trimmed(line).starts_with("Nodes=") || !fields.contains("CPU_IDs")) {
      // A job's name, comment or path may hold words that look like fields.
      if (fields.contains("MinCPUsNode") || trimmed(line).starts_with("OverSubscribe=") ||
          trimmed(line).starts_with("Features=") || trimmed(line).starts_with("TresPerNode="))
        job.merge(fields);
      continue;
    }
    for (const std::string& node : expand_hostlist(fields["Nodes"], limits::kNodes)) {
      grant.shares[node].memory = memory_limit_in(fields["Mem"]);
      grant.shares[node].gpus = formats::count_gpus(fields["GRES"]);
      grant.shares[node].supplies = sole_gpu_type_in(fields["GRES"]);
    }
  }
  for (auto& [node, share] : grant.shares) {
    if (!share.memory) share.memory = requested_memory(job, share.cpus);
  }
  grant.features = features_ensured_by(job["Features"]);
  grant.other_gres = gres_in(job["TresPerNode"]);
  std::erase_if(grant.other_gres,
                [](const std::string& gres) { return gres.substr(0, gres.find_first_of(":=")) == "gpu"; });
  Supplies on_each = supplies_in(fmt::to_string(fmt::join(grant.other_gres, ",")));
  for (const formats::Gres& licence : formats::parse_gres_list(job["Licenses"]))
    on_each[licence.name] = {licence.count, true};
  for (auto& [node, share] : grant.shares) share.supplies.insert(on_each.begin(), on_each.end());
  return grant;
}

std::vector<std::string> JobGrant::gpu_flags(bool with_gpus) const {
  if (std::ranges::none_of(shares, [](const auto& any) { return any.second.gpus > 0; })) return {};
  std::vector<std::string> flags;
  // A step takes this flag to mean all the job's GPUs on each node. Any true count fails on unequal nodes.
  if (with_gpus) flags.emplace_back("--gpus-per-socket=1");
  if (!other_gres.empty()) flags.push_back(fmt::format("--gres={}", fmt::join(other_gres, ",")));
  return flags.empty() ? std::vector<std::string>{"--gres=none"} : flags;
}

std::vector<std::string> JobGrant::gpu_flags_for(const std::vector<std::string>& nodes) const {
  const bool with_gpus = shares.at(nodes.front()).gpus > 0;
  std::vector<std::string> flags = gpu_flags(with_gpus);
  // Before 24.11, Slurm refuses the step for nodes without GPUs that it does not even ask for.
  std::vector<std::string> without;
  for (const auto& [node, share] : shares) {
    if (with_gpus && share.gpus == 0) without.push_back(node);
  }
  if (!without.empty()) flags.push_back("--exclude=" + compress_hostlist(without));
  return flags;
}

}  // namespace weft::slurm
