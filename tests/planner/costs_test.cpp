#include "weft/model/costs.hpp"

#include <gmock/gmock.h>

#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

constexpr const char* kMixedSite = R"(
network: {bandwidth: 100MB/s, latency: 1s}
nodes:
  old[01-02]: {cores: 16, speed: 0.5, memory: 64G}
  gpu1: {cores: 64, speed: 2, gpus: 4, features: [a100], price: 3.2, failure_rate: 0.001}
links:
  - {between: ["old[01-02]", gpu1], bandwidth: 80Mbit/s}
)";

TEST(Costs, OnlyTheClassicModelMovesSharedFiles) {
  const Platform platform = platform_from(kMixedSite);
  const Workflow workflow = workflow_from(
      "tasks: {w: {run: x, outputs: {$WEFT_LOCAL/a: 100MB, b: 200MB}}, r: {run: x, inputs: [$WEFT_LOCAL/a, "
      "b]}}");
  const Edge& edge = workflow.graph.parents(TaskId{1}).front();
  const Costs classic(workflow, platform, CostModel::classic);
  EXPECT_DOUBLE_EQ(classic.transfer_time(edge, NodeId{0}, NodeId{0}).count(), 0);
  EXPECT_DOUBLE_EQ(classic.transfer_time(edge, NodeId{0}, NodeId{1}).count(), 2 + 3);
  EXPECT_DOUBLE_EQ(classic.transfer_time(edge, NodeId{2}, NodeId{1}).count(), 2 + 30);
  EXPECT_NEAR(classic.mean_transfer_time(edge).count(), (5 + 32 + 32) / 3.0, 1e-9);
  EXPECT_DOUBLE_EQ(
      Costs(workflow, platform, CostModel::real).transfer_time(edge, NodeId{0}, NodeId{1}).count(), 1 + 1);
}

double run_time_on(NodeId node, const std::string& estimate) {
  const Platform platform = platform_from(kMixedSite);
  const Workflow workflow = workflow_from("tasks: {t: {run: x, estimate: " + estimate + "}}");
  return Costs(workflow, platform, CostModel::classic).run_time(TaskId{0}, node).count();
}

TEST(Costs, APlainEstimateIsScaledByTheNodesSpeed) { EXPECT_EQ(run_time_on(NodeId{0}, "10"), 20); }

TEST(Costs, AnEstimateByNodeOrFeatureIsNotScaled) {
  EXPECT_EQ(run_time_on(NodeId{0}, "{a100: 3, old01: 20}"), 20);
  EXPECT_EQ(run_time_on(NodeId{2}, "{a100: 3, old01: 20}"), 3);
}

TEST(Costs, ANodeWithNoEstimateGetsTheMeanOfTheOthers) {
  // At speed 1 these are 6 and 10, and the node has half that speed.
  EXPECT_EQ(run_time_on(NodeId{1}, "{a100: 3, old01: 20}"), 16);
}

TEST(Costs, APlanSaysWhenItIsAGuess) {
  const Platform platform = platform_from(kMixedSite);
  const Workflow workflow = workflow_from("tasks: {a: {run: x}, b: {run: x, estimate: 1}}");
  EXPECT_THAT(make_plan(Costs(workflow, platform, CostModel::real)).caveats,
              ::testing::ElementsAre(::testing::HasSubstr("1 of 2 tasks")));
}

TEST(Costs, AMeasuredPairIsAsFastAsItsSlowerEnd) {
  Platform platform = platform_from("nodes:\n  n[1-3]: {}");
  PerNode<Connection> interfaces(3, {.bandwidth = {100}});
  interfaces[NodeId{1}].bandwidth = {10};
  platform.connect(interfaces);
  const Workflow workflow =
      workflow_from("tasks: {w: {run: x, outputs: {f: 100}}, r: {run: x, inputs: [f]}}");
  const Costs costs(workflow, platform, CostModel::classic);
  const Edge& edge = workflow.graph.parents(TaskId{1}).front();
  EXPECT_EQ(costs.transfer_time(edge, NodeId{0}, NodeId{2}).count(), 1);
  EXPECT_EQ(costs.transfer_time(edge, NodeId{2}, NodeId{1}).count(), 10);
}

}  // namespace
}  // namespace weft::test
