#include "tests/chaos/chaos.hpp"

#include <fmt/core.h>

#include "runtime/record/lost_attempts.hpp"
#include "tests/chaos/epoch.hpp"
#include "tests/chaos/simulated_record.hpp"
#include "tests/chaos/simulated_user.hpp"

namespace weft::test {
namespace {

/// Resumes the run until it succeeds, which it must do if it starts after the faults have stopped.
void run_to_success(World& world) {
  InvariantChecker checker(world);
  SimulatedJournal journal(world, checker);
  SimulatedRecord record_files(world);
  SimulatedUser user(world);
  TaskResults::Scope scope{"flow.yaml", 1, true};
  for (int number = 1;; ++number) {
    const bool faults_have_stopped = world.now > world.faults_end + Seconds{60};
    Record record = record_files.read();
    const Workspace workspace{&world.shared_disk, &record, "/study", ".weft"};
    world.has_lost_reports |= !record.open_attempts().empty();
    while (!record.open_attempts().empty())
      undo_lost_attempt(workspace, std::string(record.open_attempts().begin()->first));
    keep_forgotten_asides(workspace);
    if (std::exchange(world.has_stale_files, false)) user.clean_stale_files(workspace, scope);
    record_files.open(record);
    user.require_no_file_lost();
    Epoch epoch(world, checker, journal, number);
    // After a crash, the job may start another coordinator by itself.
    bool is_resumed_by_user = true;
    try {
      if (epoch.coordinate(workspace, record_files, scope) == RunState::succeeded) break;
      require(!faults_have_stopped || world.has_stale_files, "the run", "failed with no fault");
    } catch (const Crash&) {
      is_resumed_by_user = world.random.below(2) == 0;
      if (world.injects("power cut", 0.5)) {
        journal.cut_power();
        record_files.cut_power();
      }
    }
    epoch.wait_out_agents();
    if (user.change_files() || is_resumed_by_user) ++scope.round;
  }
  checker.on_run_succeeded();
  user.require_no_file_lost();
}

}  // namespace

std::string run_under_faults(std::uint64_t seed, Tally& tally) {
  World world(seed, tally);
  try {
    run_to_success(world);
    return {};
  } catch (const std::exception& violation) {
    return fmt::format("at {:.2f} s: {}", world.now.count(), violation.what());
  }
}

}  // namespace weft::test
