#include "runtime/coordinator/event_loop.hpp"

#include "base/os/stopwatch.hpp"

namespace weft {

void run_event_loop(Coordinator& coordinator, LiveAgents& agents) {
  const os::Stopwatch clock;
  // It listens first, as a request to stop may have come during planning.
  do {
    try {
      for (auto event = agents.next_event(coordinator.next_act() - clock.elapsed()); event;
           event = agents.event_at_hand())
        coordinator.on_event(*event, clock.elapsed());
    } catch (const StopRequested& request) {
      coordinator.on_stop_request(request.what(), clock.elapsed());
    }
    coordinator.act(clock.elapsed());
  } while (!coordinator.is_done());
}

}  // namespace weft
