#include "runtime/coordinator/event_loop.hpp"

#include "base/os/stopwatch.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

void run_event_loop(Coordinator& coordinator, LiveAgents& agents, const RequestFolder& requests) {
  constexpr Seconds kBetweenLooks{0.5};
  const os::Stopwatch clock;
  const auto answer = [&](const RunRequest& request) -> RunAnswer {
    try {
      return {false, request.command == "retry" ? coordinator.retry_task(request.task, clock.elapsed())
                                                : coordinator.cancel_task(request.task, clock.elapsed())};
    } catch (const InputError& refusal) {
      return {true, refusal.what()};
    }
  };
  os::Stopwatch since_look;
  // It listens first, as a request to stop may have come during planning.
  do {
    try {
      for (auto event = agents.next_event(coordinator.next_act() - clock.elapsed()); event;
           event = agents.event_at_hand())
        coordinator.on_event(*event, clock.elapsed());
    } catch (const StopRequested& request) {
      coordinator.on_stop_request(request.what(), clock.elapsed());
    }
    if (since_look.elapsed() >= kBetweenLooks) {
      requests.answer_all(answer);
      since_look.restart();
    }
    coordinator.act(clock.elapsed());
  } while (!coordinator.is_done());
}

}  // namespace weft
