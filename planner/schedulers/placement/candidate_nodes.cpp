#include "planner/schedulers/placement/candidate_nodes.hpp"

#include <algorithm>
#include <map>

namespace weft {

CandidateNodes::CandidateNodes(const Costs& costs) : costs_(&costs), next_twin_(costs.node_count(), kNoTwin) {
  std::map<std::pair<std::uint32_t, ZoneId>, NodeId> last_alike;
  for (const NodeId node : costs.nodes()) {
    const auto [last, is_first] =
        last_alike.try_emplace({costs.kinds().of(node), costs.network().zone_of(node)}, node);
    if (is_first) {
      add(node);
    } else {
      next_twin_[std::exchange(last->second, node)] = node;
    }
  }
}

void CandidateNodes::add(NodeId node) {
  entries_.insert(std::ranges::lower_bound(entries_, node, {}, &Entry::node),
                  {node, costs_->kinds().of(node), costs_->network().zone_of(node)});
}

void CandidateNodes::remove_twin(NodeId node, NodeId twin) {
  entries_.erase(std::ranges::lower_bound(entries_, twin, {}, &Entry::node));
  next_twin_[node] = twin;
}

}  // namespace weft
