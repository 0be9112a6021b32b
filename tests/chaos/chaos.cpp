#include "tests/chaos/chaos.hpp"

#include <fmt/core.h>

#include "runtime/record/lost_attempts.hpp"
#include "tests/chaos/epoch.hpp"
#include "tests/chaos/simulated_record.hpp"
#include "tests/chaos/simulated_user.hpp"

namespace weft::test {
namespace {

/// Resumes the run until it succeeds, which it must once it has begun after the faults.
void see_run_through(World& world) {
  Referee referee(world);
  SimulatedJournal journal(world, referee);
  SimulatedRecord record_files(world);
  SimulatedUser user(world);
  TaskResults::Scope scope{"flow.yaml", 1, true};
  for (int number = 1;; ++number) {
    const bool is_calm = world.now > world.faults_end + Seconds{60};
    Record record = record_files.read();
    const Workspace workspace{&world.shared_disk, &record, "/study", ".weft"};
    world.has_lost_reports |= !record.open_attempts().empty();
    while (!record.open_attempts().empty())
      undo_lost_attempt(workspace, std::string(record.open_attempts().begin()->first));
    keep_forgotten_asides(workspace);
    if (std::exchange(world.has_stale_files, false)) user.clean_stale_files(workspace, scope);
    record_files.open(record);
    user.require_all_it_wrote();
    Epoch epoch(world, referee, journal, number);
    // After a crash, the job may start another coordinator by itself.
    bool is_resumed_by_user = true;
    try {
      if (epoch.coordinate(workspace, record_files, scope) == RunState::succeeded) break;
      require(!is_calm || world.has_stale_files, "the run", "failed with no fault");
    } catch (const Crash&) {
      is_resumed_by_user = world.random.below(2) == 0;
      if (world.strikes("power cut", 0.5)) {
        journal.cut_power();
        record_files.cut_power();
      }
    }
    epoch.leave_agents_alone();
    if (user.meddle() || is_resumed_by_user) ++scope.round;
  }
  referee.on_run_succeeded();
  user.require_all_it_wrote();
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
