#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "tests/support/parsing.hpp"
#include "weft/simulator/prediction.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::test {
namespace {

Workflow random_gangs(std::uint64_t seed) {
  Random random(seed);
  std::string text = "tasks:\n";
  for (std::size_t task = 0; task < 14; ++task) {
    text += fmt::format(
        "  t{}: {{run: x, retries: 9, estimate: {}, nodes: {}, cores: {}, outputs: {{$WEFT_LOCAL/{}: 9MB}}",
        task, 1 + random.below(9), 1 + (random.below(2) * random.below(3)), 1 + random.below(2), task);
    if (task > 0 && random.below(2) == 0)
      text += fmt::format(", inputs: [$WEFT_LOCAL/{}]", random.below(task));
    text += "}\n";
  }
  return workflow_from(text);
}

/// Returns an empty string if each task has all its nodes, starts after its parents, and overloads no node.
std::string fault_in(const Schedule& schedule, const Costs& costs, bool checks_parents) {
  for (const TaskId task : costs.tasks()) {
    const std::vector<NodeId> nodes = schedule.nodes_of(task);
    if (std::ssize(std::set(nodes.begin(), nodes.end())) != costs.workflow().step_of(task).nodes)
      return "too few nodes";
    for (const Edge& edge : costs.graph().parents(task)) {
      if (checks_parents && schedule[edge.parent].end > schedule[task].start) return "before its parent";
    }
    for (const NodeId node : nodes) {
      int cores = 0;
      for (const TaskId other : costs.tasks()) {
        if (schedule[other].start <= schedule[task].start && schedule[task].start < schedule[other].end)
          cores +=
              costs.needs(other).cores * static_cast<int>(std::ranges::count(schedule.nodes_of(other), node));
      }
      if (cores > costs.platform().nodes[node].capacity.cores) return "a node is overloaded";
    }
  }
  return {};
}

const Platform& five_nodes() {
  static const Platform kPlatform =
      platform_from("nodes: {\"a[1-2]\": {cores: 2, speed: 2}, \"b[1-2]\": {cores: 3}, c: {cores: 1}}");
  return kPlatform;
}

TEST(Gangs, EveryAlgorithmPlansThemOnAllTheirNodesAtOnce) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Workflow workflow = random_gangs(seed);
    const Costs costs(workflow, five_nodes());
    for (const std::string_view algorithm : algorithm_names()) {
      const Plan plan = make_plan(costs, {.algorithm = std::string(algorithm), .evaluations = 50});
      EXPECT_EQ(fault_in(plan.schedule, costs, true), "") << algorithm << " " << seed;
    }
  }
}

TEST(Gangs, EveryPolicyRunsThemDespiteFaults) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Workflow workflow = random_gangs(seed);
    const Costs costs(workflow, five_nodes());
    const Plan plan = predict(costs, {.evaluations = 0});
    Conditions conditions{.noise = 0.5, .failure_chance = 0.1, .seed = seed};
    if (seed % 2 == 0) conditions.losses = {{static_cast<NodeId>(seed % 5), plan.makespan / 3}};
    for (const Policy policy : {Policy::adaptive, Policy::fixed, Policy::fifo}) {
      const Simulation run = simulate(costs, plan, {policy, conditions});
      EXPECT_TRUE(run.succeeded) << seed;
      EXPECT_EQ(fault_in(run.schedule, costs, conditions.losses.empty()), "") << seed;
    }
  }
}

TEST(Gangs, OneRunsAtTheSpeedOfTheSlowestNodeThatItNeeds) {
  for (const auto& [nodes, seconds] : {std::pair(2, 5), {3, 10}}) {
    const Workflow workflow =
        workflow_from(fmt::format("tasks: {{t: {{run: x, estimate: 10, nodes: {}}}}}", nodes));
    EXPECT_NEAR(predict(Costs(workflow, five_nodes())).makespan.count(), seconds, 0.01);
  }
}

}  // namespace
}  // namespace weft::test
