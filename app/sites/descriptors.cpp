#include "app/sites/descriptors.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/os/process.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

void require_enough_descriptors(const Workflow& workflow, const Platform& platform) {
  constexpr std::size_t kAlways = 48;
  constexpr std::size_t kForEachAgent = 4;
  constexpr std::size_t kForEachTask = 3;
  std::size_t at_once = 0;
  for (const Node& node : platform.nodes) at_once = std::max<std::size_t>(at_once, node.capacity.cores);
  if (!workflow.may_grow()) at_once = std::min(at_once, workflow.tasks.size());
  const std::size_t needed =
      kAlways + std::max(kForEachAgent * platform.nodes.size(), kForEachTask * at_once);
  if (os::most_descriptors() >= needed) return;
  throw InputError(fmt::format(
      "this run needs {} file descriptors, and the limit on open files is {}; raise it with ulimit -n",
      needed, os::most_descriptors()));
}

}  // namespace weft::app
