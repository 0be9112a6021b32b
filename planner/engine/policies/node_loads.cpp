#include "planner/engine/policies/node_loads.hpp"

namespace weft::engine {

void NodeLoads::update(const EngineState& state, NodeId node, bool takes_work, double key) {
  if (state.queues.promised_on(node).cores > 0) {
    backlogged_.insert(node);
  } else {
    backlogged_.erase(node);
  }

  keys_.resize(state.costs->node_count());
  const bool is_idle =
      takes_work && spare_room_on(state, node).cores > 0 && state.queues.ready_on(node).empty();
  std::optional<double>& listed = keys_[node];
  if (is_idle && !listed) {
    idle_.emplace(key, node);
    listed = key;
  } else if (!is_idle && listed) {
    idle_.erase({*listed, node});
    listed.reset();
  }
}

Resources spare_room_on(const EngineState& state, NodeId node) {
  Resources room = state.nodes.free_on(node);
  room -= state.queues.promised_on(node);
  return room;
}

}  // namespace weft::engine
