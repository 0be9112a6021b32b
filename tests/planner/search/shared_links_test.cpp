#include <array>
#include <cmath>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "planner/search/links/link_model.hpp"
#include "tests/oracle/layered_graph.hpp"
#include "tests/support/parsing.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::test {
namespace {

constexpr std::string_view kScatterAndGather = R"(
defaults: {run: x, estimate: 10}
tasks:
  part: {foreach: {i: 1..8}, outputs: {$WEFT_LOCAL/part$i: 100MB}}
  whole: {inputs: [$WEFT_LOCAL/part*]}
)";

TEST(SharedLinks, MoreNodesNeverMakeThePlanLongerByOverTwoPercent) {
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    plain::LayeredGraph graph{.tasks = 24,
                              .width = seed % 3 == 0 ? 4 : 8,
                              .transfer_ratio = std::array{1.0, 3.0, 10.0, 50.0}.at(seed % 4),
                              .seed = seed,
                              .has_local_files = true};
    const Workflow workflow = workflow_from(graph.workflow_yaml());
    std::string nodes = "network: {bandwidth: 1MB/s}\nnodes:\n";
    Seconds shortest = kNever;
    for (std::uint32_t count = 1; count <= 6; ++count) {
      nodes += fmt::format("  n{}: {{speed: {}}}\n", count, seed <= 4 ? 1 : 1 + ((count * seed) % 3));
      const Platform platform = platform_from(nodes);
      const Seconds makespan = predict(Costs(workflow, platform), {.evaluations = 800}).makespan;
      EXPECT_LE(makespan, shortest * 1.02) << "seed " << seed << " on " << count << " nodes";
      shortest = sooner(shortest, makespan);
    }
  }
}

TEST(SharedLinks, OnSlowLinksThePlanUsesOneNode) {
  const Workflow workflow = workflow_from(std::string(kScatterAndGather));
  const Platform platform =
      platform_from("{network: {bandwidth: 1MB/s}, nodes: {'n[1-7]': {}, fast: {speed: 2}}}");
  for (const CostModel model : {CostModel::classic, CostModel::real})
    EXPECT_NEAR(predict(Costs(workflow, platform, model), {.evaluations = 0}).makespan.count(), 45, 0.1);
}

TEST(SharedLinks, ThePlanSendsOnlyAsManyFilesAsTheLinkCanTake) {
  const Workflow workflow = workflow_from(std::string(kScatterAndGather));
  const Platform platform = platform_from("{network: {bandwidth: 10MB/s}, nodes: {'n[1-8]': {}}}");
  const Costs costs(workflow, platform);
  EXPECT_NEAR(predict(costs, {"heft"}).makespan.count(), 90, 0.1);
  // The gathering node makes five parts while the other three arrive, or four while four do.
  EXPECT_NEAR(predict(costs, {.evaluations = 8000}).makespan.count(), 60, 0.1);
}

TEST(SharedLinks, TheModelSendsAFileToANodeOnceAndSharesItsCores) {
  const Workflow workflow = workflow_from(R"(
defaults: {run: x, estimate: 10}
tasks:
  make: {outputs: {$WEFT_LOCAL/a: 5MB, $WEFT_LOCAL/b: 7MB, shared: 1GB}}
  use: {foreach: {i: 1..3}, inputs: [$WEFT_LOCAL/a, $WEFT_LOCAL/b, shared]}
)");
  const Platform platform = platform_from("{network: {bandwidth: 1MB/s}, nodes: {'n[1-2]': {cores: 2}}}");
  const Costs costs(workflow, platform);
  Assignment assignment{workflow.graph.order(), PerTask<NodeId>(workflow.graph.vertex_count(), NodeId{1})};
  assignment.nodes[TaskId{0}] = NodeId{0};
  LinkModel model(costs);
  model.score(assignment);
  std::vector<double> starts;
  for (const TaskId task : costs.tasks()) starts.push_back(std::round(model.times()[task].start.count()));
  EXPECT_THAT(starts, testing::UnorderedElementsAre(0, 22, 22, 32));
}

TEST(Grouping, ParentsOfOneChildStayTogetherWhereTransfersAreSlow) {
  const Workflow workflow = workflow_from(R"(
defaults: {run: x, estimate: 10}
tasks:
  a: {outputs: {a: 100MB}}
  b: {outputs: {b: 100MB}}
  both: {inputs: [a, b]}
)");
  for (const auto& [bandwidth, together] : {std::pair("1MB/s", 30), {"100MB/s", 21}}) {
    const Platform platform =
        platform_from(fmt::format("{{network: {{bandwidth: {}}}, nodes: {{'n[1-2]': {{}}}}}}", bandwidth));
    const Costs costs(workflow, platform, CostModel::classic);
    EXPECT_EQ(make_plan(costs, {"peft"}).makespan.count(), together == 30 ? 120 : 21);
    for (const char* algorithm : {"peftc", "copeft"})
      EXPECT_EQ(make_plan(costs, {algorithm}).makespan.count(), together) << algorithm;
  }
}

TEST(Grouping, AChainGoesToTheNodeThatHasRoomForAllOfIt) {
  // The first task would end sooner on `fast`, whose core the other task needs next.
  const Workflow workflow = workflow_from(R"(
defaults: {run: x}
tasks:
  before: {estimate: {fast: 99, slow: 5}}
  other: {after: before, estimate: 200, constraint: special}
  first: {estimate: 8, outputs: {big: 1GB}}
  second: {estimate: 8, inputs: [big]}
)");
  const Platform platform = platform_from(
      "{network: {bandwidth: 1MB/s}, nodes: {fast: {speed: 2, features: [special]}, slow: {}}}");
  const Costs costs(workflow, platform, CostModel::classic);
  EXPECT_GT(make_plan(costs, {"heft"}).makespan.count(), 105);
  for (const char* algorithm : {"peftc", "copeft"})
    EXPECT_EQ(make_plan(costs, {algorithm}).makespan.count(), 105) << algorithm;
}

}  // namespace
}  // namespace weft::test
