#include "app/sites/agent_site.hpp"

#include "runtime/fleet/probe.hpp"

namespace weft::app {

std::unique_ptr<Fleet> AgentSite::start_fleet(Run run) {
  const bool may_have_tasks = run.handover != nullptr && run.handover->has_tasks();
  std::unique_ptr<Fleet> fleet;
  do {
    Launch how = launch();
    how.handover = run.handover;
    for (const NodeStatus& node : run.past->nodes) {
      if (node.lost) how.doubtful.insert(node.name);
    }
    fleet = std::make_unique<Fleet>(std::move(how), run.places, run.config->timing(), *run.signals);
  } while (!may_have_tasks && !accept(fleet, run));
  // Running tasks would spoil a new measurement.
  may_have_tasks ? apply_hellos(*fleet, platform_) : probe(*fleet, false);
  return fleet;
}

}  // namespace weft::app
