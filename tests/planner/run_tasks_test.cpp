#include <gmock/gmock.h>

#include "weft/status/run_status.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

/// Placeholders come first, last and next to each other.
class ARunWithPlaceholders : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const std::string name : {"glob1", "a", "glob2", "glob3", "b", "glob4"}) {
      const TaskId task = status.add_task({.name = name});
      if (name.starts_with("glob")) status.make_placeholder(task);
    }
  }

  static std::vector<std::string> names_in(const auto& tasks) {
    std::vector<std::string> names;
    for (const TaskStatus& task : tasks) names.push_back(task.name);
    return names;
  }

  RunStatus status;
};

TEST_F(ARunWithPlaceholders, ShowsALoopOnlyTheUsersTasks) {
  status.add_task({.name = "c"});
  EXPECT_THAT(names_in(status.tasks), ElementsAre("a", "b", "c"));
}

TEST_F(ARunWithPlaceholders, KeepsTheJournalsNumbers) {
  EXPECT_THAT(status.tasks.ids(), ElementsAre(TaskId{1}, TaskId{4}));
}

TEST_F(ARunWithPlaceholders, GivesThemToCodeThatAsks) {
  EXPECT_THAT(names_in(status.tasks.with_placeholders()),
              ElementsAre("glob1", "a", "glob2", "glob3", "b", "glob4"));
}

TEST_F(ARunWithPlaceholders, CountsOnlyTheUsersTasks) {
  status.make_placeholder(TaskId{0});
  status.close(RunState::cancelled, "");
  EXPECT_EQ(status.count(TaskState::cancelled), 2);
  EXPECT_EQ(status.task_count(), 2);
}

}  // namespace
}  // namespace weft::test
