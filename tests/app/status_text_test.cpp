#include "report/text/status_text.hpp"

#include <gmock/gmock.h>

#include "report/text/prediction_text.hpp"
#include "report/text/queue_text.hpp"

namespace weft::test {
namespace {

TEST(StatusText, ReplansThatDifferOnlyInFiguresAreListedOnce) {
  const std::vector<Replan> replans{{Seconds{3}, "a has run for 3s, not 1s", 1, Seconds{5}},
                                    {Seconds{4}, "b has run for 4s, not 1s", 0, Seconds{6}},
                                    {Seconds{9}, "a has run for 9s, not 1s", 2, Seconds{12}}};
  const std::vector<Replan> folded = report::fold_replans(replans);
  ASSERT_EQ(folded.size(), 2);
  EXPECT_EQ(folded[1].reason, "a has run for 9s, not 1s (2 times since 3s)");
  EXPECT_EQ(folded[1].moved, 3);
  EXPECT_THAT(report::replan_table(replans, true), ::testing::HasSubstr("a has run for 3s"));
}

TEST(StatusText, TheJobsOnOneHostAreToldApart) {
  RunStatus status;
  status.job_id = "6";
  const NodeId own = status.nodes.add({.name = "n"});
  EXPECT_EQ(report::node_labels(status)[own], "n");
  const NodeId further = status.node_named("n", NodeStatus::Kind::further);
  status.allocations.push_back({.job_id = "27", .nodes = {further}});
  EXPECT_EQ(report::node_labels(status)[own], "n (own job 6)");
  EXPECT_EQ(report::node_labels(status)[further], "n (job 27)");
}

TEST(StatusText, ATaskThatWentOnFromACheckpointSaysSoAndShowsAllItsTime) {
  RunStatus status;
  status.nodes.add({.name = "n"});
  TaskStatus& task = status.tasks[status.add_task({.name = "t"})];
  task.attempts.push_back({{.outcome = Outcome::stopped,
                            .start = Seconds{2},
                            .end = Seconds{40},
                            .cause = "time ran out",
                            .has_new_checkpoint = true}});
  task.attempts.push_back({{.start = Seconds{50}, .end = Seconds{80}}});
  EXPECT_THAT(report::task_table(status, false), ::testing::HasSubstr("2s - 80s"));
  EXPECT_THAT(report::summary_text(status, "run", report::Detail::all, ""),
              ::testing::HasSubstr("time ran out, and it went on from its checkpoint"));
}

}  // namespace
}  // namespace weft::test
