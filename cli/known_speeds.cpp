#include "weft/cli/known_speeds.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/model/hostlist.hpp"
#include "weft/model/input_error.hpp"
#include "weft/store/node_memory.hpp"

namespace weft::cli {

std::string recall_speeds(const std::string& cluster, Platform& recorded) {
  const NodeMemory memory(cluster);
  memory.apply_to(recorded);
  const auto unknown = static_cast<std::size_t>(
      std::ranges::count_if(recorded.nodes, [&](const Node& node) { return !memory.knows(node.name); }));
  if (unknown == 0) return {};
  if (unknown == recorded.nodes.size()) {
    return "no node has been measured yet, so this uses Slurm's node records and takes every speed as 1; a "
           "run measures its nodes and plans again";
  }
  return fmt::format(
      "{} of {} not been measured yet; for those this uses Slurm's node records and the others' mean speed",
      unknown, counted(recorded.nodes.size(), "node") + (unknown == 1 ? " has" : " have"));
}

void save_or_warn(const NodeMemory& memory) {
  try {
    memory.save();
  } catch (const std::system_error& failure) {
    say(fmt::format("the measurements will not be remembered: {}", failure.what()));
  }
}

Platform as_stated(const Platform& recorded, const Platform& stated, MissingNodes missing) {
  std::vector<NodeId> found;
  std::vector<Resources> granted;
  std::vector<std::string> absent;
  for (const Node& node : recorded.nodes) {
    if (const auto id = stated.find(node.name)) {
      found.push_back(*id);
      granted.push_back(node.capacity);
    } else {
      absent.push_back(node.name);
    }
  }
  if (found.empty() || (missing == MissingNodes::refuse && !absent.empty())) {
    throw InputError("the platform file does not describe " + compress_hostlist(absent));
  }
  Platform platform = stated.subset(found);
  for (const NodeId id : platform.nodes.ids()) {
    Resources& capacity = platform.nodes[id].capacity;
    const Resources& limit = granted[index_of(id)];
    capacity = {std::min(capacity.cores, limit.cores), std::min(capacity.memory, limit.memory)};
  }
  return platform;
}

}  // namespace weft::cli
