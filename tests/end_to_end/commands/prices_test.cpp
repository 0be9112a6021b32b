#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Prices : public Sandbox {
 protected:
  Prices() {
    write("flow.yaml", "tasks: {t: {foreach: {i: 1..10}, run: 'true', estimate: 100}}");
    write("site.yaml",
          "nodes: {dear: {speed: 4, price: 36}, cheap: {speed: 1, price: 3.6, failure_rate: 0.36}}");
  }

  std::string nodes_used() const {
    return out("weft status --json | jq -r '[.tasks[].node] | unique | join(\",\")'");
  }

  /// The front that each algorithm finds on three clouds.
  std::vector<Json> fronts() const {
    std::vector<Json> found;
    for (const std::string algorithm : {"auto", "mofa", "random"}) {
      found.push_back(
          json("weft pareto flow.yaml --json --evaluations 3000 --min-reliability 0.8 --algorithm " +
               algorithm + kClouds)["front"]);
      EXPECT_FALSE(found.back().empty()) << algorithm;
    }
    return found;
  }

  static constexpr const char* kClouds =
      " --platform " WEFT_SOURCE "/contrib/examples/platforms/three-clouds.yaml";
};

TEST_F(Prices, TheFrontGoesFromFastToCheap) {
  for (const Json& front : fronts()) {
    for (std::size_t place = 1; place < front.size(); ++place) {
      EXPECT_GT(front[place]["makespan"], front[place - 1]["makespan"]);
      EXPECT_LT(front[place]["cost"], front[place - 1]["cost"]);
    }
  }
}

TEST_F(Prices, TheFrontHasOneKnee) {
  for (const Json& front : fronts())
    EXPECT_EQ(std::ranges::count_if(front, [](const Json& plan) { return plan["knee"] == true; }), 1);
}

TEST_F(Prices, TheFrontKeepsAboveItsReliabilityFloor) {
  for (const Json& front : fronts()) {
    for (const Json& plan : front) EXPECT_GE(plan["reliability"], 0.8);
  }
}

TEST_F(Prices, TheFrontIsPrintedAsATable) {
  EXPECT_THAT(out("weft pareto flow.yaml --platform site.yaml"),
              AllOf(HasSubstr("(knee)"), HasSubstr("2 plans")));
}

TEST_F(Prices, ARunFollowsAPlanSavedFromTheFront) {
  out("weft pareto flow.yaml --platform site.yaml --pick cheapest -o plan.json");
  EXPECT_NEAR(Json::parse(read("plan.json"))["cost"], 1, 0.01);
  out("weft run flow.yaml --platform site.yaml --plan plan.json");
  EXPECT_EQ(nodes_used(), "cheap");
}

TEST_F(Prices, ObjectivesThatNoPlanMeetsAreRefusedWithTheNearest) {
  for (const std::string command : {"plan", "run"}) {
    const os::Captured result = sh("weft " + command + " flow.yaml --platform site.yaml --deadline 1m");
    EXPECT_EQ(result.code, 2);
    EXPECT_THAT(result.errors, HasSubstr("no plan was found that ends within 60s"));
    EXPECT_THAT(result.errors, HasSubstr("the nearest has makespan 3m20s, cost 2.2"));
  }
  EXPECT_FALSE(exists("weft-runs"));
}

TEST_F(Prices, AMalformedObjectiveIsRefused) {
  EXPECT_THAT(sh("weft plan flow.yaml --deadline 90").errors, HasSubstr("--deadline: "));
  EXPECT_THAT(sh("weft plan flow.yaml --min-reliability 99").errors, HasSubstr("--min-reliability: "));
}

TEST_F(Prices, ARunOnCloudsIsRefused) {
  EXPECT_THAT(sh(std::string("weft run flow.yaml") + kClouds).errors, HasSubstr("clouds"));
}

TEST_F(Prices, ADearNodeIsPaidForOnlyDuringTheWidePart) {
  write("site.yaml", "nodes: {old: {cores: 8, speed: 0.5, price: 0.5}, burst: {cores: 64, price: 9}}");
  write("flow.yaml", R"(
tasks:
  wide: {foreach: {i: 1..8}, run: 'true', cores: 8, estimate: 1h}
  tail: {after: wide, run: 'true', estimate: 2h}
)");
  const Json plan = json("weft plan flow.yaml --platform site.yaml --deadline 6h --json");
  EXPECT_NEAR(plan["cost"], 9 + (5 * 0.5), 0.01);
  EXPECT_NEAR(plan["makespan"], 5 * 3600, 1);
  out("weft run flow.yaml --platform site.yaml --deadline 6h");
  EXPECT_NEAR(status()["predicted_cost"], 11.5, 0.01);
}

TEST_F(Prices, TasksThatASavedPlanLacksKeepToItsNodes) {
  out("weft pareto flow.yaml --platform site.yaml --pick cheapest -o plan.json; sed -i s/1..10/1..12/ "
      "flow.yaml");
  EXPECT_THAT(sh("weft run flow.yaml --platform site.yaml --plan plan.json --history off").errors,
              HasSubstr("no fit node here for 2 tasks"));
  EXPECT_EQ(nodes_used(), "cheap");
  EXPECT_THAT(sh("weft run flow.yaml --platform site.yaml --plan plan.json --deadline 5m").errors,
              HasSubstr("the saved plan is not one that ends within 5m"));
}

TEST_F(Prices, AResumeKeepsTheRunsObjectivesUnlessTheyAreLifted) {
  write("flow.yaml", "tasks: {t: {run: test -e go, estimate: 100}}");
  const std::string run = "weft run flow.yaml --platform site.yaml --history off ";
  EXPECT_EQ(sh(run + "--max-cost 0.2").code, 1);
  EXPECT_THAT(sh(run + "--resume").errors, HasSubstr("is left of the run's max cost"));
  EXPECT_EQ(nodes_used(), "cheap");
  EXPECT_THAT(sh("weft run flow.yaml --resume").errors, HasSubstr("limits go by site.yaml"));
  EXPECT_EQ(sh(run + "--resume --max-cost ''").code, 2);
  out("touch go; " + run + "--resume --max-cost none");
  EXPECT_EQ(nodes_used(), "dear");
}

TEST_F(Prices, ARunShowsPredictedAgainstActualCost) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..4}, run: sleep 0.2, estimate: 100}}");
  EXPECT_THAT(out("weft run flow.yaml --platform site.yaml --deadline 1h"),
              AllOf(HasSubstr("predicted 0.4"), HasSubstr("to spare")));
  EXPECT_EQ(nodes_used(), "cheap");
  const Json run = status();
  EXPECT_NEAR(run["predicted_cost"], 0.4, 0.01);
  EXPECT_NEAR(run["cost"], run["makespan"].get<double>() / 1000, 1e-4);
  EXPECT_NEAR(run["predicted_reliability"], std::exp(-0.04), 1e-3);
}

}  // namespace
}  // namespace weft::test
