#include "weft/journal/journal.hpp"

#include <gmock/gmock.h>

#include "records.pb.h"
#include "weft/journal/replay.hpp"
#include "weft/model/input_error.hpp"

namespace weft::test {
namespace {

class Journal : public ::testing::Test {
 protected:
  Journal() { journal::create(path_, "demo", "/study/flow.yaml", Seconds(9)); }

  static void start_one_task(journal::Writer& writer) {
    journal::Record record;
    record.mutable_planned()->set_makespan(5);
    record.mutable_planned()->add_nodes()->set_name("n");
    record.mutable_planned()->add_tasks()->set_name("t");
    writer.add(record);
    record.mutable_attempt_started()->set_attempt(1);
    writer.add(record);
    writer.commit();
  }

  std::string whole_run() const {
    journal::Writer writer(path_, "7");
    start_one_task(writer);
    writer.end(RunState::cancelled, "why");
    return os::read_file(path_);
  }

  RunStatus status_of(std::string_view bytes) const {
    os::replace_file(path_, bytes);
    return journal::read_status(path_);
  }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
  os::Path path_ = folder_.path() / "journal";
};

TEST_F(Journal, ARunIsPendingThenRunningAndInterruptedOnceItsWriterIsGone) {
  EXPECT_EQ(journal::read_status(path_).state, RunState::pending);
  EXPECT_EQ(journal::read_status(path_).predicted_makespan, Seconds(9));
  {
    journal::Writer writer(path_, "7");
    start_one_task(writer);
    const RunStatus status = journal::read_status(path_);
    EXPECT_EQ(status.state, RunState::running);
    EXPECT_EQ(status.predicted_makespan, Seconds(5));
    EXPECT_EQ(status.count(TaskState::running), 1);
    EXPECT_THROW(journal::Writer(path_, "8"), InputError);
  }
  EXPECT_EQ(journal::read_status(path_).state, RunState::interrupted);
  EXPECT_THROW(journal::Writer(path_, "8"), InputError);
}

TEST_F(Journal, ItOpensWhenCutAtAnyByte) {
  const std::string bytes = whole_run();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(status_of(bytes.substr(0, size)).state,
                ::testing::AnyOf(RunState::pending, RunState::interrupted));
  }
  EXPECT_EQ(status_of(bytes + std::string(100, '\0')).reason, "why");
}

TEST_F(Journal, AChangeToAnyByteIsReported) {
  const std::string bytes = whole_run();
  for (std::size_t position = 0; position < bytes.size(); ++position) {
    std::string damaged = bytes;
    damaged[position] = static_cast<char>(~damaged[position]);
    EXPECT_THROW(status_of(damaged), InputError) << position;
  }
}

}  // namespace
}  // namespace weft::test
