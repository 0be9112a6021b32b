#include "planner/schedulers/placement/open_nodes.hpp"

#include <algorithm>
#include <map>

namespace weft {

OpenNodes::OpenNodes(const Costs& costs) : costs_(&costs), next_twin_(costs.node_count(), kNoTwin) {
  std::map<std::pair<std::uint32_t, ZoneId>, NodeId> last_alike;
  for (const NodeId node : costs.nodes()) {
    const auto [last, is_first] =
        last_alike.try_emplace({costs.kinds().of(node), costs.network().zone_of(node)}, node);
    if (is_first) {
      open(node);
    } else {
      next_twin_[std::exchange(last->second, node)] = node;
    }
  }
}

void OpenNodes::open(NodeId node) {
  open_.insert(std::ranges::lower_bound(open_, node, {}, &Entry::node),
               {node, costs_->kinds().of(node), costs_->network().zone_of(node)});
}

void OpenNodes::close_twin(NodeId node, NodeId twin) {
  open_.erase(std::ranges::lower_bound(open_, twin, {}, &Entry::node));
  next_twin_[node] = twin;
}

}  // namespace weft
