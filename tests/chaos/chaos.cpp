#include "weft/chaos/chaos.hpp"

#include <fmt/core.h>

#include "weft/chaos/epoch.hpp"

namespace weft::test {
namespace {

/// Resumes the run until it succeeds, which it must once it has begun after the faults.
void see_run_through(World& world) {
  Referee referee(world);
  SimulatedJournal journal(world, referee);
  for (int number = 1;; ++number) {
    const bool is_calm = world.now > world.faults_end + Seconds{60};
    Epoch epoch(world, referee, journal, number);
    try {
      if (epoch.coordinate() == RunState::succeeded) return referee.on_run_succeeded();
      require(!is_calm, "the run", "failed with no fault");
    } catch (const Crash&) {
      if (world.strikes("power cut under the journal", 0.5)) journal.cut_power();
    }
    epoch.leave_agents_alone();
    Disk& shared = world.shared_disk;
    if (!shared.empty() && world.strikes("shared file deleted", 0.3))
      shared.erase(std::next(shared.begin(), world.random.below(shared.size())));
  }
}

}  // namespace

std::string run_under_faults(std::uint64_t seed, Tally& tally) {
  World world(seed, tally);
  try {
    see_run_through(world);
    return {};
  } catch (const std::exception& broken) {
    return fmt::format("at {:.2f} s: {}", world.now.count(), broken.what());
  }
}

}  // namespace weft::test
