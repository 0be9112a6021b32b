#include "app/sites/agent_site.hpp"

namespace weft::app {

std::unique_ptr<LiveAgents> AgentSite::start(Run run) {
  std::unique_ptr<Fleet> fleet;
  do {
    Launch how = launch();
    for (const NodeStatus& node : run.past->nodes) {
      if (node.lost) how.doubtful.insert(node.name);
    }
    fleet = std::make_unique<Fleet>(std::move(how), run.places, run.config->timing(), *run.signals);
  } while (!accept(fleet, run));
  probe(*fleet, false);
  return fleet;
}

}  // namespace weft::app
