#include "slurm/commands/gpu_survey.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::slurm {
namespace {

/// Prints a line for each node, with its name and its GPUs. Slurm refuses the step if one of them has none.
os::Captured list_gpus(JobGrant supposed, const std::vector<std::string>& nodes) {
  for (auto& [name, share] : supposed.shares) share.gpus = 0;
  for (const std::string& node : nodes) supposed.shares.at(node).gpus = 1;
  os::Arguments flags = supposed.gpu_flags_for(nodes);
  // Slurm 24.11 takes a node without GPUs for a busy one, and would wait for ever.
  flags.emplace_back("--immediate");
  return os::capture(Allocation::once_on_each_of(
      nodes, {"/bin/sh", "-c", R"(echo "$SLURMD_NODENAME,$SLURM_STEP_GPUS")"}, flags));
}

}  // namespace

void survey_gpus(JobGrant& grant) {
  std::vector<std::vector<std::string>> groups(1);
  for (const auto& [name, share] : grant.shares) groups.front().push_back(name);
  // The other steps do not wait, so this one does, for nodes that are still booting or running their prolog.
  os::capture(Allocation::once_on_each_of(groups.front(), {"/bin/true"}, {"--gres=none"}));
  while (!groups.empty()) {
    const std::vector<std::string> nodes = std::move(groups.back());
    groups.pop_back();
    const os::Captured answer = list_gpus(grant, nodes);
    for (const std::string& line : split(answer.output, '\n')) {
      const std::vector<std::string> words = split(line, ',');
      if (!words.empty() && grant.shares.contains(words.front()))
        grant.shares.at(words.front()).gpus = static_cast<int>(words.size()) - 1;
    }
    if (answer.code == 0 || nodes.size() == 1) continue;
    const auto middle = nodes.begin() + (std::ssize(nodes) / 2);
    groups.emplace_back(nodes.begin(), middle);
    groups.emplace_back(middle, nodes.end());
  }
}

}  // namespace weft::slurm
