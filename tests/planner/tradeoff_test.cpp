#include <gmock/gmock.h>

#include "planner/model/bill.hpp"
#include "planner/tradeoff/rental.hpp"
#include "tests/support/parsing.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/simulator.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::test {
namespace {

struct Market {
  Workflow workflow;
  Platform platform;
  Costs costs;

  Market(const std::string& workflow_yaml, const std::string& platform_yaml)
      : workflow(workflow_from(workflow_yaml)),
        platform(platform_from(platform_yaml)),
        costs(workflow, platform, platform.has_clouds() ? CostModel::classic : CostModel::real) {}

  std::set<std::string> nodes_in(const Schedule& schedule, Seconds from = Seconds{0}) const {
    std::set<std::string> names;
    for (const Slot& slot : schedule) {
      if (slot.start >= from) names.insert(platform.nodes[slot.node].name);
    }
    return names;
  }
};

using Names = std::set<std::string>;

constexpr const char* kTwoClouds = R"(
network: {bandwidth: 10MB/s}
clouds:
  hourly: {bandwidth: 100MB/s, billing: {step: 1h}, failure_rate: 0.36, types: {big: {speed: 4, price: 1}}}
  minute: {bandwidth: 100MB/s, billing: {step: 1m, minimum: 2m}, failure_rate: 3.6, types: {small: {speed: 1, price: 0.6}}}
)";
constexpr const char* kFork = R"(
defaults: {run: x}
tasks:
  a: {estimate: 400, outputs: {x: 100MB, y: 200MB}}
  b: {estimate: 40, inputs: [x]}
  c: {estimate: 100, inputs: [y]}
)";
constexpr const char* kDearAndCheap =
    "nodes: {dear: {speed: 4, price: 36, failure_rate: 0.036}, cheap: {speed: 1, price: 3.6, failure_rate: "
    "3.6}}";

TEST(Billing, RoundsUpToItsStepAndItsMinimum) {
  const Billing billing{Seconds{60}, Seconds{600}};
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{1}) * 3600, 600);
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{601}) * 3600, 660);
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{660.00000000001}) * 3600, 660);
  EXPECT_DOUBLE_EQ(Billing{}.hours_for(Seconds{1800}), 0.5);
}

TEST(Rental, AParentSendsInIterationAndRentLastsFromTheFirstInputToTheLastOutput) {
  const Market market(kFork, kTwoClouds);
  // a ends at 100 and sends until 101 and 121. b is rented from 100 to 111, and c from 101 to 221.
  const Score score = Rental(market.costs).score({0, 1, 0});  // a, c, b
  EXPECT_NEAR(score.makespan.count(), 221, 1e-9);
  EXPECT_NEAR(score.cost, 1 + 1 + 0.02, 1e-9);
  EXPECT_NEAR(score.risk, ((121 + 11) * 1e-4) + (120 * 1e-3), 1e-9);
}

TEST(Front, HypervolumeCoverageAndKneeOfAFrontWorkedByHand) {
  const std::vector<Score> front{{Seconds{0}, 10}, {Seconds{2}, 2}, {Seconds{6}, 1}, {Seconds{10}, 0}};
  const std::vector<Score> other{{Seconds{1}, 5}, {Seconds{2}, 2}, {Seconds{7}, 1.5}};
  UnitSquare scaling;
  for (const Score& score : front) scaling.include(score);
  EXPECT_NEAR(hypervolume(front, scaling), (0.4 * 0.8) + (0.4 * 0.9), 1e-12);
  EXPECT_DOUBLE_EQ(coverage(front, other), 2.0 / 3);
  EXPECT_DOUBLE_EQ(coverage(other, front), 0.25);
  EXPECT_EQ(knee_of(front), 1);
}

TEST(TradeOff, EveryAlgorithmFindsTheWholeFrontOfASmallProblemAtEveryFloor) {
  const Market market(kFork, kTwoClouds);
  Rental rental(market.costs);
  for (const double floor : {0.0, 0.8}) {
    Front whole(Objectives{.min_reliability = floor}.max_risk());
    for (int bits = 0; bits < 8; ++bits) {
      const Genes genes{as_gene(bits & 1), as_gene((bits >> 1) & 1), as_gene(bits >> 2)};
      whole.offer(rental.score(genes), genes);
    }
    ASSERT_GT(whole.points().size(), 1);
    for (const char* algorithm : {"auto", "mofa", "random"}) {
      const TradeOff found = find_trade_off(market.costs, {algorithm, floor, 2000});
      EXPECT_EQ(found.front.size(), whole.points().size()) << algorithm << " at " << floor;
      EXPECT_EQ(coverage(found.front, whole.scores()), 1) << algorithm << " at " << floor;
    }
  }
}

TEST(TradeOff, AutoCoversMofaWhichCoversRandomAndASeedRepeats) {
  const Market market(R"(
defaults: {run: x}
tasks:
  part: {foreach: {i: 1..30}, estimate: 900, outputs: {p/$i: 50MB}}
  fit: {foreach: {i: 1..30}, estimate: 200, inputs: [p/$i], outputs: {f/$i: 5MB}}
  sum: {estimate: 3000, inputs: [f/*]}
)",
                      read_input(WEFT_SOURCE "/contrib/examples/platforms/three-clouds.yaml"));
  const auto front_of = [&](const char* algorithm) {
    return find_trade_off(market.costs, {algorithm, 0, 5000}).front;
  };
  const std::vector<Score> mofa = front_of("mofa");
  EXPECT_EQ(coverage(front_of("auto"), mofa), 1);
  EXPECT_GT(coverage(mofa, front_of("random")), coverage(front_of("random"), mofa));
  EXPECT_EQ(coverage(mofa, front_of("mofa")) + coverage(front_of("mofa"), mofa), 2);
}

TEST(Objectives, ADeadlineTakesTheCheapestPlanThatMeetsItAndABudgetTheFastest) {
  const Market market("tasks: {t: {run: x, foreach: {i: 1..10}, estimate: 100}}", kDearAndCheap);
  const auto nodes_for = [&](const Objectives& objectives) {
    return market.nodes_in(plan_within(market.costs, objectives).schedule);
  };
  // Alone, cheap takes 1,000 s for 1, and dear 250 s for 2.5. Both take 200 s for 2.2.
  EXPECT_EQ(nodes_for({.deadline = Seconds{1100}}), Names{"cheap"});
  EXPECT_EQ(nodes_for({.deadline = Seconds{900}}), (Names{"cheap", "dear"}));
  EXPECT_EQ(nodes_for({.max_cost = 2}), Names{"cheap"});
  EXPECT_EQ(nodes_for({.max_cost = 3}), (Names{"cheap", "dear"}));
  EXPECT_EQ(nodes_for({.min_reliability = 0.99}), Names{"dear"});

  const PlanCost nearest =
      plan_within(market.costs, {.deadline = Seconds{100}}).plan_cost.value_or(PlanCost{});
  EXPECT_FALSE(nearest.objectives.are_met_by(nearest.score));
  EXPECT_NEAR(nearest.score.makespan.count(), 200, 1);
  EXPECT_NEAR(nearest.score.cost, 2.2, 0.02);
}

TEST(Objectives, ARunKeepsOffTheDearNodeUntilItsDeadlineNeedsIt) {
  const Market market("tasks: {t: {run: x, foreach: {i: 1..40}, estimate: 25}}", kDearAndCheap);
  const Plan plan =
      plan_within(market.costs, {.deadline = Seconds{1500}}, {.billing_mode = BillingMode::by_task});
  const auto run_at = [&](double share) {
    return simulate(market.costs, plan, {.conditions = {.slowdowns = {{NodeId{1}, share, Seconds{100}}}}});
  };
  EXPECT_EQ(market.nodes_in(run_at(0.9).schedule), Names{"cheap"});
  const Simulation late = run_at(0.3);
  EXPECT_EQ(market.nodes_in(late.schedule), (Names{"cheap", "dear"}));
  EXPECT_LE(late.makespan.count(), 1500);
}

TEST(Objectives, ARunThatLosesItsOnlyCheapNodeGoesOnWithADearOne) {
  const Market market("tasks: {t: {run: x, foreach: {i: 1..10}, estimate: 100}}", kDearAndCheap);
  const Plan plan = plan_within(market.costs, {.max_cost = 1.5}, {.billing_mode = BillingMode::by_task});
  const Simulation run =
      simulate(market.costs, plan, {.conditions = {.losses = {{NodeId{1}, Seconds{150}}}}});
  EXPECT_TRUE(run.succeeded);
  EXPECT_EQ(market.nodes_in(run.schedule, Seconds{150}), Names{"dear"});
}

}  // namespace
}  // namespace weft::test
