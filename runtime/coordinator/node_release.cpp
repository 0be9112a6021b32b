#include "runtime/coordinator/node_release.hpp"

namespace weft {

void NodeRelease::give_back_spare_nodes() {
  if (!own_node_ || run_->now < next_look_) return;
  next_look_ = run_->now + kBetweenLooks;
  std::vector<NodeId> spare = run_->engine.spare_nodes(run_->now);
  std::erase(spare, *own_node_);
  if (spare.empty()) return;
  for (const NodeId node : spare) {
    given_back_.insert(node);
    run_->record_node_change(node, NodeState::given_back,
                             "was given back, as the rest of the plan has no use for it");
    run_->engine.on_node_given_back(node, run_->now);
  }
  run_->agents.give_back(spare);
}

}  // namespace weft
