#include "slurm/sizing/successor.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "slurm/sizing/request.hpp"

namespace weft::slurm {

os::Arguments successor_flags(const sbatch::CommandLine& first, const std::vector<std::string>& avoided) {
  constexpr auto kOfItsStart = std::to_array<std::string_view>(
      {"begin", "chdir", "dependency", "hold", "parsable", "wait", "kill-on-invalid-dep", "test-only"});
  constexpr auto kOfItsNodes = std::to_array<std::string_view>({"exclude", "nodefile", "nodelist", "nodes"});
  os::Arguments flags{"--open-mode=append"};
  for (const auto& [name, value] : first.options) {
    if (name == "dag" || name.starts_with("dag-") || std::ranges::count(kOfItsStart, name) > 0 ||
        (!avoided.empty() && std::ranges::count(kOfItsNodes, name) > 0))
      continue;
    if (name.size() == 1) {
      flags.insert(flags.end(), {"-" + name, value});
    } else {
      flags.push_back(value.empty() ? "--" + name : fmt::format("--{}={}", name, value));
    }
  }
  if (avoided.empty()) return flags;

  Request request(first);
  request.excluded_nodes.insert(avoided.begin(), avoided.end());
  flags.push_back(fmt::format("--exclude={}", fmt::join(request.excluded_nodes, ",")));
  std::erase_if(request.required_nodes,
                [&](const std::string& node) { return request.excluded_nodes.contains(node); });
  if (!request.required_nodes.empty()) {
    flags.push_back(fmt::format("--nodelist={}", fmt::join(request.required_nodes, ",")));
  } else if (request.max_nodes) {
    flags.push_back(fmt::format("--nodes=1-{}", *request.max_nodes));
  }
  return flags;
}

}  // namespace weft::slurm
