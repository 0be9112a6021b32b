#include "weft/status/scaling.hpp"

#include <gmock/gmock.h>

namespace weft::test {
namespace {

class AStudy : public ::testing::Test {
 protected:
  void ran(int cores, double seconds, Outcome outcome = Outcome::success, int round = 1, NodeId node = {}) {
    if (round == 1) study.sizes.push_back({1, cores});
    status.tasks.add(
        {.name = task_for({1, cores}, round),
         .state = outcome == Outcome::success ? TaskState::succeeded : TaskState::failed,
         .attempts = {{{.outcome = outcome, .start = Seconds(5), .end = Seconds(5 + seconds)}, node}}});
  }
  /// A tenth of the work is serial. The fifth size does not run.
  void follow_amdahls_law() {
    for (const int cores : {8, 4, 2, 1}) ran(cores, 10 + (90.0 / cores));
    study.sizes.push_back({2, 8});
  }
  void SetUp() override { status.nodes.add({.name = "a", .speed = 1}); }
  Scaling scaling() const { return scaling_of(study, status); }

  Study study;
  RunStatus status;
};

TEST_F(AStudy, FindsAmdahlsLaw) {
  follow_amdahls_law();
  const Scaling found = scaling();
  EXPECT_NEAR(found.serial_share.value_or(0), 0.1, 1e-9);
  EXPECT_NEAR(found.points[2].speedup, 100 / 32.5, 1e-9);
  EXPECT_NEAR(found.points[3].efficiency(), 100 / 21.25 / 8, 1e-9);
}

TEST_F(AStudy, RecommendsTheFastestEfficientSize) {
  follow_amdahls_law();
  const Scaling found = scaling();
  EXPECT_EQ(found.recommended, 2);
}

TEST_F(AStudy, EstimatesASizeThatDoesNotFit) {
  follow_amdahls_law();
  const Scaling found = scaling();
  EXPECT_TRUE(found.points[4].is_estimated());
  EXPECT_NEAR(found.points[4].time.count(), 15.625, 1e-9);
  EXPECT_EQ(found.points[4].note, "does not fit");
}

TEST_F(AStudy, EstimatesNoLessThanARunThatTimedOutTook) {
  ran(1, 50, Outcome::timeout);
  ran(2, 20);
  ran(4, 10);
  const Scaling found = scaling();
  EXPECT_TRUE(found.points[0].is_estimated());
  EXPECT_FALSE(found.points[0].has_failed);
  EXPECT_DOUBLE_EQ(found.points[0].time.count(), 50);
  EXPECT_DOUBLE_EQ(found.points[2].speedup, 5);
  EXPECT_THAT(found.caveats,
              testing::ElementsAre("the smallest size is estimated, and with it every speed-up"));
}

TEST_F(AStudy, MeasuresSpeedUpsFromTheEstimateOfASmallestSizeThatFailed) {
  ran(1, 0.01, Outcome::exit_status);
  ran(2, 20);
  EXPECT_DOUBLE_EQ(scaling().points[0].speedup, 1);
  EXPECT_DOUBLE_EQ(scaling().points[1].speedup, 2);
}

TEST_F(AStudy, TakesTheMedianOfItsRounds) {
  study.repeat = 3;
  for (const auto& [round, seconds] : {std::pair(1, 90), {2, 10}, {3, 12}})
    ran(1, seconds, Outcome::success, round);
  EXPECT_DOUBLE_EQ(scaling().points[0].time.count(), 12);
}

TEST_F(AStudy, ThatGetsSlowerIsAllSerial) {
  ran(1, 10);
  ran(2, 14);
  EXPECT_EQ(scaling().serial_share, 1);
  EXPECT_EQ(scaling().recommended, 0);
}

TEST_F(AStudy, SaysThatItsNodesWereUnequal) {
  status.nodes.add({.name = "b", .speed = 0.5});
  ran(1, 10);
  ran(2, 10, Outcome::success, 1, NodeId{1});
  EXPECT_THAT(scaling().caveats,
              testing::ElementsAre(testing::HasSubstr("a measured 2.0 times as fast as b")));
}

}  // namespace
}  // namespace weft::test
