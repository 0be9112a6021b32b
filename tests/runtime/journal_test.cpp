#include <gmock/gmock.h>

#include "runtime/journal/journal_file.hpp"
#include "runtime/journal/records.pb.h"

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

}  // namespace
}  // namespace weft::test
