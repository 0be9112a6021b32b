#include "runtime/resume/task_numbering.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

TEST(TaskNumbering, SkipsTheTasksThatAreUpToDateEvenAfterTheWorkflowHasGrown) {
  PerTask<RerunDecision> decisions(4);
  decisions[TaskId{0}].kind = decisions[TaskId{3}].kind = RerunDecision::Kind::up_to_date;
  const TaskNumbering numbering(decisions);
  for (const auto& [left, whole] : {std::pair(0U, 1U), {1, 2}, {2, 4}, {3, 5}}) {
    EXPECT_EQ(numbering.in_whole(TaskId{left}).index, TaskId{whole});
    EXPECT_EQ(numbering.in_left({TaskId{whole}}), TaskId{left});
  }
}

}  // namespace
}  // namespace weft::test
