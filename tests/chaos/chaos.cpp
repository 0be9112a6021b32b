#include "tests/chaos/chaos.hpp"

#include <fmt/core.h>

#include "runtime/record/lost_attempts.hpp"
#include "tests/chaos/epoch.hpp"
#include "tests/chaos/simulated_record.hpp"
#include "tests/chaos/simulated_user.hpp"

namespace weft::test {
namespace {

/// How long a process that takes the run's lock waits until the last job's tasks must be gone.
Seconds time_to_wait_out(const Record& record, wire::Timing timing) {
  Seconds patience{0};
  for (const auto& [name, attempt] : record.open_attempts())
    patience = later(patience, Seconds(attempt.began.patience_seconds()));
  return timing.silence() + patience;
}

void undo_open_attempts(const Workspace& workspace) {
  while (!workspace.record->open_attempts().empty())
    undo_lost_attempt(workspace, std::string(workspace.record->open_attempts().begin()->first));
  keep_forgotten_asides(workspace);
}

/// Resumes the run until it succeeds, which it must do if it starts after the faults have stopped.
void run_to_success(World& world) {
  InvariantChecker checker(world);
  SimulatedJournal journal(world, checker);
  SimulatedRecord record_files(world);
  SimulatedUser user(world);
  TaskResults::Scope scope{"flow.yaml", 1, true};
  std::unique_ptr<SimulatedJob> job;
  bool faults_have_stopped = false;
  for (int number = 1;; ++number) {
    Record record = record_files.read();
    const Workspace workspace{&world.shared_disk, &record, "/study", ".weft"};
    const bool takes_agents_over = job != nullptr;
    // A takeover knows a node-local file only by its bytes.
    world.has_lost_reports |= !record.open_attempts().empty() || takes_agents_over;
    if (!takes_agents_over) {
      faults_have_stopped = world.now > world.faults_end + Seconds{120};
      job = std::make_unique<SimulatedJob>(world, checker, number);
      undo_open_attempts(workspace);
      if (std::exchange(world.has_stale_files, false)) user.clean_stale_files(workspace, scope);
    }
    record_files.open(record);
    user.require_no_file_lost();
    bool is_resumed_by_user = true;
    try {
      Epoch epoch(world, checker, journal, *job, number, takes_agents_over);
      const RunState state = epoch.coordinate(workspace, record_files, scope);
      if (state == RunState::succeeded) break;
      const bool is_excused = std::exchange(world.has_timed_out, false) || world.has_stale_files;
      require((!faults_have_stopped && world.has_had_fault) || is_excused, "the run", "failed with no fault");
      is_resumed_by_user = state != RunState::interrupted;
    } catch (const Crash&) {
      if (job->is_planned() && world.random.below(2) == 0) {
        // The job starts another coordinator, which is seldom slow to listen.
        job->advance_by(Seconds(40 * std::pow(world.random.fraction(), 6)));
        continue;
      }
      // Slurm may requeue the job.
      is_resumed_by_user = world.random.below(2) == 0;
      if (world.injects("power cut", 0.5)) {
        journal.cut_power();
        record_files.cut_power();
      }
    }
    std::exchange(job, nullptr)->advance_by(time_to_wait_out(record_files.read(), world.timing));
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
