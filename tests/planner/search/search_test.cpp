#include <gmock/gmock.h>

#include "tests/oracle/layered_graph.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

class Search : public ::testing::Test {
 protected:
  void use(const std::string& workflow, const std::string& platform) {
    workflow_ = workflow_from(workflow);
    platform_ = platform_from(platform);
  }
  Plan plan(const PlanOptions& options) const {
    return make_plan(Costs(workflow_, platform_, CostModel::classic), options);
  }
  double gain(std::uint64_t evaluations) const {
    return 1 - (plan({.evaluations = evaluations}).makespan / plan({.evaluations = 0}).makespan);
  }

  Workflow workflow_;
  Platform platform_;
};

TEST_F(Search, ItStopsAtTheLowerBoundThatNoSchedulerReaches) {
  // Only 3 + 3 beside 2 + 2 + 2 takes 6. If the search did not stop, the test would time out.
  use("defaults: {run: x}\ntasks: {a: {foreach: {i: 1..2}, estimate: 3}, b: {foreach: {i: 1..3}, estimate: "
      "2}}",
      "nodes: {n: {}, m: {}}");
  EXPECT_EQ(plan({.evaluations = 0}).makespan.count(), 7);
  const Plan found = plan({.search_time = Seconds(3600)});
  EXPECT_EQ(found.makespan.count(), 6);
  EXPECT_EQ(found.algorithm, "heft+search");
}

TEST_F(Search, TheSeedDecidesThePlanAtAFixedNumberOfEvaluations) {
  for (const int most_cores : {1, 3}) {
    const plain::LayeredGraph graph{.variation = 0.6, .most_cores = most_cores};
    use(graph.workflow_yaml(), graph.platform_yaml());
    const auto starts_for = [&](std::uint64_t seed) {
      std::vector<std::pair<NodeId, double>> starts;
      for (const Slot& slot : plan({.evaluations = 4000, .seed = seed}).schedule)
        starts.emplace_back(slot.node, slot.start.count());
      return starts;
    };
    EXPECT_EQ(starts_for(7), starts_for(7));
    EXPECT_NE(starts_for(7), starts_for(8));
  }
}

TEST_F(Search, ItImprovesOnEverySchedulerWithAnyNeedsLinksOrDepth) {
  plain::LayeredGraph graph{.nodes = 4, .variation = 0.6};
  use(graph.workflow_yaml(), graph.platform_yaml());
  EXPECT_GT(gain(2000), 0.05);
  use(graph.workflow_yaml(),
      graph.platform_yaml() + "links: [{between: ['p[0-1]', 'p[2-3]'], bandwidth: 200kB/s}]");
  EXPECT_GT(gain(2000), 0.05);
  graph = {.width = 20, .nodes = 3, .variation = 0.6, .most_cores = 3};
  use(graph.workflow_yaml(), graph.platform_yaml());
  EXPECT_GT(gain(10'000), 0.02);
  graph = {.tasks = 3000, .width = 6, .nodes = 3, .variation = 0.6};
  use(graph.workflow_yaml(), graph.platform_yaml());
  EXPECT_GT(gain(200), 0.02);
}

TEST_F(Search, TheCriticalPathFollowsTheInputThatArrivesLast) {
  use(sample("diamond.dot"), "nodes: {n: {cores: 2}}");
  EXPECT_THAT(plan({"heft"}).critical_path, ::testing::ElementsAre(TaskId{0}, TaskId{2}, TaskId{3}));
}

}  // namespace
}  // namespace weft::test
