#include <gmock/gmock.h>

#include "planner/model/bill.hpp"
#include "planner/tradeoff/rental.hpp"
#include "tests/support/parsing.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/simulator.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::test {
namespace {

struct PricedProblem {
  Workflow workflow;
  Platform platform;
  Costs costs;

  PricedProblem(const std::string& workflow_yaml, const std::string& platform_yaml)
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

TEST(Billing, ChargesAtLeastItsMinimum) {
  const Billing billing{Seconds{60}, Seconds{600}};
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{1}) * 3600, 600);
}

TEST(Billing, RoundsUpToItsStep) {
  const Billing billing{Seconds{60}, Seconds{600}};
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{601}) * 3600, 660);
  EXPECT_DOUBLE_EQ(billing.hours_for(Seconds{660.00000000001}) * 3600, 660);
}

TEST(Billing, IsExactByDefault) { EXPECT_DOUBLE_EQ(Billing{}.hours_for(Seconds{1800}), 0.5); }

TEST(Rental, ScoresAForkAsWorkedByHand) {
  const PricedProblem priced(kFork, kTwoClouds);
  // A parent sends to one child at a time, and rent lasts from a node's first input to its last output.
  // So a ends at 100 and sends until 101 and 121. b is rented from 100 to 111, and c from 101 to 221.
  const Score score = Rental(priced.costs).score({0, 1, 0});  // a, c, b
  EXPECT_NEAR(score.makespan.count(), 221, 1e-9);
  EXPECT_NEAR(score.cost, 1 + 1 + 0.02, 1e-9);
  EXPECT_NEAR(score.risk, ((121 + 11) * 1e-4) + (120 * 1e-3), 1e-9);
}

std::vector<Score> worked_front() {
  return {{Seconds{0}, 10}, {Seconds{2}, 2}, {Seconds{6}, 1}, {Seconds{10}, 0}};
}

TEST(Front, HypervolumeIsTheAreaThatItDominates) {
  const std::vector<Score> front = worked_front();
  UnitSquare scaling;
  for (const Score& score : front) scaling.include(score);
  EXPECT_NEAR(hypervolume(front, scaling), (0.4 * 0.8) + (0.4 * 0.9), 1e-12);
}

TEST(Front, CoverageIsTheShareOfAnotherThatItMatchesOrBeats) {
  const std::vector<Score> other{{Seconds{1}, 5}, {Seconds{2}, 2}, {Seconds{7}, 1.5}};
  EXPECT_DOUBLE_EQ(coverage(worked_front(), other), 2.0 / 3);
  EXPECT_DOUBLE_EQ(coverage(other, worked_front()), 0.25);
}

TEST(Front, TheKneeHasTheLeastSumOfScaledScores) { EXPECT_EQ(knee_of(worked_front()), 1); }

TEST(TradeOff, EveryAlgorithmFindsTheWholeFrontOfASmallProblemAtEveryFloor) {
  const PricedProblem priced(kFork, kTwoClouds);
  Rental rental(priced.costs);
  for (const double floor : {0.0, 0.8}) {
    Front whole(Objectives{.min_reliability = floor}.max_risk());
    for (int bits = 0; bits < 8; ++bits) {
      const Genes genes{as_gene(bits & 1), as_gene((bits >> 1) & 1), as_gene(bits >> 2)};
      whole.offer(rental.score(genes), genes);
    }
    ASSERT_GT(whole.points().size(), 1);
    for (const char* algorithm : {"auto", "mofa", "random"}) {
      const TradeOff found = find_trade_off(priced.costs, {algorithm, floor, 2000});
      EXPECT_EQ(found.front.size(), whole.points().size()) << algorithm << " at " << floor;
      EXPECT_EQ(coverage(found.front, whole.scores()), 1) << algorithm << " at " << floor;
    }
  }
}

std::vector<Score> three_clouds_front(const char* algorithm) {
  const PricedProblem priced(R"(
defaults: {run: x}
tasks:
  part: {foreach: {i: 1..30}, estimate: 900, outputs: {p/$i: 50MB}}
  fit: {foreach: {i: 1..30}, estimate: 200, inputs: [p/$i], outputs: {f/$i: 5MB}}
  sum: {estimate: 3000, inputs: [f/*]}
)",
                             read_input(WEFT_SOURCE "/contrib/examples/platforms/three-clouds.yaml"));
  return find_trade_off(priced.costs, {algorithm, 0, 5000}).front;
}

TEST(TradeOff, AutoCoversMofa) {
  EXPECT_EQ(coverage(three_clouds_front("auto"), three_clouds_front("mofa")), 1);
}

TEST(TradeOff, MofaBeatsRandomSearch) {
  const std::vector<Score> mofa = three_clouds_front("mofa");
  const std::vector<Score> random = three_clouds_front("random");
  EXPECT_GT(coverage(mofa, random), coverage(random, mofa));
}

TEST(TradeOff, TheSameSeedGivesTheSameFront) {
  const std::vector<Score> first = three_clouds_front("mofa");
  const std::vector<Score> second = three_clouds_front("mofa");
  EXPECT_EQ(coverage(first, second) + coverage(second, first), 2);
}

/// Alone, cheap takes 1,000 s for 1, and dear 250 s for 2.5. Together they take 200 s for 2.2.
constexpr const char* kTenTasks = "tasks: {t: {run: x, foreach: {i: 1..10}, estimate: 100}}";

Names nodes_for(const Objectives& objectives) {
  const PricedProblem priced(kTenTasks, kDearAndCheap);
  return priced.nodes_in(plan_within(priced.costs, objectives).schedule);
}

TEST(Objectives, ADeadlineTakesTheCheapestPlanThatMeetsIt) {
  EXPECT_EQ(nodes_for({.deadline = Seconds{1100}}), Names{"cheap"});
  EXPECT_EQ(nodes_for({.deadline = Seconds{900}}), (Names{"cheap", "dear"}));
}

TEST(Objectives, ABudgetTakesTheFastestPlanWithinIt) {
  EXPECT_EQ(nodes_for({.max_cost = 2}), Names{"cheap"});
  EXPECT_EQ(nodes_for({.max_cost = 3}), (Names{"cheap", "dear"}));
}

TEST(Objectives, AReliabilityFloorRulesOutNodesThatOftenFail) {
  EXPECT_EQ(nodes_for({.min_reliability = 0.99}), Names{"dear"});
}

TEST(Objectives, ADeadlineThatNoPlanMeetsGivesTheNearest) {
  const PricedProblem priced(kTenTasks, kDearAndCheap);
  const PlanCost nearest =
      plan_within(priced.costs, {.deadline = Seconds{100}}).plan_cost.value_or(PlanCost{});
  EXPECT_FALSE(nearest.objectives.are_met_by(nearest.score));
  EXPECT_NEAR(nearest.score.makespan.count(), 200, 1);
  EXPECT_NEAR(nearest.score.cost, 2.2, 0.02);
}

TEST(Objectives, ARunKeepsOffTheDearNodeUntilItsDeadlineNeedsIt) {
  const PricedProblem priced("tasks: {t: {run: x, foreach: {i: 1..40}, estimate: 25}}", kDearAndCheap);
  const Plan plan =
      plan_within(priced.costs, {.deadline = Seconds{1500}}, {.billing_mode = BillingMode::by_task});
  const auto run_at = [&](double share) {
    return simulate(priced.costs, plan, {.conditions = {.slowdowns = {{NodeId{1}, share, Seconds{100}}}}});
  };
  EXPECT_EQ(priced.nodes_in(run_at(0.9).schedule), Names{"cheap"});
  const Simulation late = run_at(0.3);
  EXPECT_EQ(priced.nodes_in(late.schedule), (Names{"cheap", "dear"}));
  EXPECT_LE(late.makespan.count(), 1500);
}

TEST(Objectives, ARunThatLosesItsOnlyCheapNodeGoesOnWithADearOne) {
  const PricedProblem priced("tasks: {t: {run: x, foreach: {i: 1..10}, estimate: 100}}", kDearAndCheap);
  const Plan plan = plan_within(priced.costs, {.max_cost = 1.5}, {.billing_mode = BillingMode::by_task});
  const Simulation run =
      simulate(priced.costs, plan, {.conditions = {.losses = {{NodeId{1}, Seconds{150}}}}});
  EXPECT_TRUE(run.succeeded);
  EXPECT_EQ(priced.nodes_in(run.schedule, Seconds{150}), Names{"dear"});
}

}  // namespace
}  // namespace weft::test
