#include <gmock/gmock.h>

#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/journal/replay.hpp"

namespace weft::test {
namespace {

class Journal : public ::testing::Test {
 protected:
  Journal() { journal::create(path_, journal::created_record("demo", "/study/flow.yaml", Seconds(9))); }

  static void start_one_task(journal::Writer& writer, double predicted_makespan = 5) {
    writer.add(journal::opened_record("7"));
    journal::Record record;
    record.mutable_planned()->set_makespan(predicted_makespan);
    record.mutable_planned()->add_nodes()->set_name("n");
    record.mutable_planned()->add_tasks()->set_name("t");
    writer.add(record);
    record.set_time(2);
    record.mutable_attempt_started()->set_attempt(1);
    writer.add(record);
    writer.commit();
  }

  RunStatus status_after_two_coordinators() {
    start_one_task(journal::OpenJournal(path_, run_lock_).writer());
    start_one_task(journal::OpenJournal(path_, run_lock_).writer(), 1);
    return journal::read(path_);
  }

  std::string whole_run() {
    journal::OpenJournal open(path_, run_lock_);
    start_one_task(open.writer());
    open.writer().end(RunState::cancelled, "why");
    return os::read_file(path_);
  }

  RunStatus status_of(std::string_view bytes) const {
    os::replace_file(path_, bytes);
    return journal::read(path_);
  }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
  os::Path path_ = folder_.path() / "journal";
  RunLock run_lock_{folder_.path() / "claims", {}};
};

TEST_F(Journal, ANewRunHasThePredictionFromItsSubmission) {
  EXPECT_EQ(journal::read(path_).predicted_makespan, Seconds(9));
}

TEST_F(Journal, ALaterCoordinatorsPlanChangesOnlyTheForecast) {
  const RunStatus status = status_after_two_coordinators();
  EXPECT_EQ(status.predicted_makespan, Seconds(5));
  EXPECT_EQ(status.forecast, Seconds(3));
}

TEST_F(Journal, ALaterCoordinatorsAttemptFollowsTheLostOne) {
  const RunStatus status = status_after_two_coordinators();
  const std::vector<AttemptStatus>& attempts = status.tasks[TaskId{0}].attempts;
  ASSERT_EQ(attempts.size(), 2);
  EXPECT_EQ(attempts[0].cause, "its coordinator was lost");
  EXPECT_EQ(attempts[1].start, Seconds(4));
}

TEST_F(Journal, AResumeByTheUserForgetsTheLostCoordinators) {
  EXPECT_EQ(status_after_two_coordinators().crashes_without_progress, 1);
  journal::OpenJournal open(path_, run_lock_);
  open.writer().add(journal::with_round(journal::created_record("demo", "/study/flow.yaml", Seconds(9)), 2));
  EXPECT_EQ(open.status().crashes_without_progress, 0);
}

TEST_F(Journal, ItCanBeContinuedAfterACutAtAnyByte) {
  const std::string bytes = whole_run();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(has_ended(status_of(bytes.substr(0, size) + std::string(size % 2 * 500, '\0')).state));
    start_one_task(journal::OpenJournal(path_, run_lock_).writer());
    EXPECT_EQ(journal::read(path_).count(TaskState::running), 1);
  }
  EXPECT_EQ(status_of(bytes + std::string(100, '\0')).reason, "why");
}

TEST_F(Journal, AChangeToAnyByteIsReportedWithoutBeingOverwritten) {
  const std::string bytes = whole_run();
  for (std::size_t position = 0; position < bytes.size(); ++position) {
    std::string damaged = bytes;
    damaged[position] = static_cast<char>(~damaged[position]);
    EXPECT_THROW(status_of(damaged), InputError) << position;
    EXPECT_THROW(journal::OpenJournal(path_, run_lock_), InputError) << position;
    EXPECT_EQ(os::read_file(path_), damaged);
  }
}

/// A run whose one task was predicted to take from 1 s to 100 s, and started at 2 s.
class ReplayedRun : public ::testing::Test {
 protected:
  ReplayedRun() {
    open(0, false);
    plan(0, 1, 100);
    journal::Record started;
    started.set_time(2);
    started.mutable_attempt_started()->set_attempt(1);
    journal::apply_record(started, status_);
  }

  void open(double time, bool takes_agents_over) {
    journal::Record record = journal::opened_record("7", takes_agents_over);
    record.mutable_opened()->set_unix_time(kTimeZero + time);
    journal::apply_record(record, status_);
  }

  void plan(double time, double start, double end) {
    journal::Record record;
    journal::Planned& planned = *record.mutable_planned();
    planned.set_unix_time(kTimeZero + time);
    planned.set_makespan(end);
    planned.add_nodes()->set_name("n");
    journal::Planned::Task& only = *planned.add_tasks();
    only.set_name("t");
    only.set_start(start);
    only.set_end(end);
    journal::apply_record(record, status_);
  }

  const TaskStatus& task() const { return status_.tasks[TaskId{0}]; }

  static constexpr double kTimeZero = 1000;
  RunStatus status_;
};

TEST_F(ReplayedRun, ATakeoverIsDatedWhenItHappens) {
  open(27, true);
  ASSERT_EQ(status_.incidents.size(), 2);
  EXPECT_THAT(status_.incidents, ::testing::Each(::testing::Field(&Incident::time, Seconds(27))));
}

TEST_F(ReplayedRun, ACancelJustAfterATakeoverKeepsTheTimeThatTasksRan) {
  open(27, true);
  journal::apply_record(journal::ended_record(status_, RunState::cancelled, ""), status_);
  EXPECT_EQ(task().attempts.back().end, Seconds(27));
  EXPECT_EQ(status_.makespan, Seconds(27));
}

TEST_F(ReplayedRun, ATakeoverKeepsThePredictions) {
  open(27, true);
  plan(28, 1400, 1500);
  EXPECT_EQ(task().predicted.start, Seconds(1));
  EXPECT_EQ(task().predicted.end, Seconds(100));
  EXPECT_EQ(status_.forecast, Seconds(100));
}

TEST_F(ReplayedRun, ATaskThatStartsOverGetsTheNewPrediction) {
  open(27, false);
  plan(28, 0, 50);
  EXPECT_EQ(task().predicted.end, Seconds(52));
}

TEST_F(ReplayedRun, ATaskThatGoesOnFromACheckpointKeepsItsPrediction) {
  AttemptEnded ended;
  set_outcome(ended, Outcome::stopped, "time ran out");
  ended.set_has_new_checkpoint(true);
  journal::apply_record(journal::end_record(ended), status_);
  EXPECT_EQ(status_.incidents.at(0).what, "t saved a checkpoint on n: time ran out");
  open(60, false);
  plan(61, 0, 50);
  EXPECT_EQ(task().predicted.end, Seconds(100));
}

}  // namespace
}  // namespace weft::test
