#include "tests/support/parsing.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class PlannerCommands : public Sandbox {
 protected:
  PlannerCommands() {
    write("diamond.xml", sample("diamond.xml"));
    write("two.yaml", "network: {bandwidth: 1kB/s}\nnodes: {slow: {}, fast: {speed: 2}}");
  }

  std::string plan_on_two_cores() const {
    write("wide.yaml", "nodes: {n: {cores: 2}}");
    return "weft plan diamond.xml --platform wide.yaml --model classic --search-time 50ms --seed 3";
  }

  Json fifo_against_heft() const {
    write("bag.yaml", "tasks: {t: {run: x, foreach: {i: 1..4}, estimate: 6}}");
    write("odd.yaml", "nodes: {slow: {}, fast: {speed: 6}}");
    return json("weft compare bag.yaml --platform odd.yaml --algorithm fifo,heft --model classic --json");
  }

  std::string compare_four_cases() const {
    write("=a,b.xml", sample("diamond.xml"));
    write("one.yaml", "nodes: {n: {}}");
    return "weft compare diamond.xml =a,b.xml --platform two.yaml --platform one.yaml --evaluations 10";
  }
};

TEST_F(PlannerCommands, APlanShowsItsLowerBound) {
  EXPECT_THAT(out(plan_on_two_cores()), HasSubstr("lower bound 17s"));
}

TEST_F(PlannerCommands, APlanShowsItsCriticalPath) {
  EXPECT_THAT(out(plan_on_two_cores()), HasSubstr("critical path: split -> right -> merge (17s running"));
  EXPECT_EQ(json(plan_on_two_cores() + " --json")["critical_path"], Json({"split", "right", "merge"}));
}

TEST_F(PlannerCommands, ADescriptionCannotRunUntilItIsConverted) {
  const os::Captured refused = sh("weft run diamond.xml");
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("weft convert"));
  EXPECT_EQ(json("weft convert diamond.xml -o flow.yaml && weft check flow.yaml --json"),
            Json({{"tasks", 4}, {"edges", 4}}));
  EXPECT_EQ(sh("weft convert diamond.xml -o ./diamond.xml").code, 2);
  EXPECT_EQ(read("diamond.xml"), sample("diamond.xml"));
}

TEST_F(PlannerCommands, AGraphReadsBack) {
  const std::string plan = " --platform two.yaml --algorithm heft --json | jq .makespan";
  EXPECT_EQ(out("weft graph diamond.xml > diamond.dot && weft plan diamond.dot" + plan),
            out("weft plan diamond.xml" + plan));
}

TEST_F(PlannerCommands, NamesStayTextInAGraph) {
  write(
      "flow.yaml",
      R"(tasks: {'<b> &lt; "x" \N\': {run: x, foreach: {i: 1..3}}, last: {run: x, after: '<b> &lt; "x" \N\'}})");
  EXPECT_THAT(
      out("weft graph flow.yaml --fold -o flow.svg && cat flow.svg"),
      AllOf(HasSubstr(R"(>&lt;b&gt; &amp;lt; &quot;x&quot; \N\</text>)"), HasSubstr(">3 tasks</text>")));
}

TEST_F(PlannerCommands, CompareRecommendsTheBestAlgorithm) {
  const Json comparison = fifo_against_heft();
  EXPECT_EQ(comparison["recommendation"]["algorithm"], "heft");
  EXPECT_EQ(comparison["standings"][1]["geometric_mean"], 1.5);
}

TEST_F(PlannerCommands, CompareGivesEveryMeasure) {
  const Json comparison = fifo_against_heft();
  Json fifo = comparison["results"][0];
  fifo.erase("planning_seconds");
  fifo.erase("lower_bound");
  EXPECT_NEAR(fifo["load_spread"], 1. / 3, 1e-9);
  fifo.erase("load_spread");
  EXPECT_EQ(fifo, Json({{"workflow", "bag.yaml"},
                        {"platform", "odd.yaml"},
                        {"algorithm", "fifo"},
                        {"makespan", 6},
                        {"length_ratio", 6},
                        {"speedup", 4. / 6},
                        {"efficiency", 4. / 12},
                        {"scalability", 1},
                        {"adaptability", 0}}));
  EXPECT_EQ(comparison["results"][1]["adaptability"], 1);
}

TEST_F(PlannerCommands, CompareWritesARowForEachCase) {
  const std::string compare = compare_four_cases();
  EXPECT_EQ(out(compare + " --csv | wc -l"), "53");
}

TEST_F(PlannerCommands, CompareWritesNoSpreadsheetFormula) {
  const std::string compare = compare_four_cases();
  EXPECT_THAT(out(compare + " --csv"), HasSubstr("\n\"'=a,b.xml\",one.yaml,heft,"));
}

TEST_F(PlannerCommands, ComparePrintsItsCasesWithARecommendation) {
  const std::string compare = compare_four_cases();
  EXPECT_THAT(out(compare), AllOf(HasSubstr("diamond.xml on one.yaml"), HasSubstr("\nuse ")));
}

TEST_F(PlannerCommands, TheShippedPlatformsHoldWhatTheySay) {
  write("flow.yaml", "defaults: {run: x, estimate: 60}\ntasks: {t: {foreach: {i: 1..1584}}}");
  const std::string plan =
      "weft plan flow.yaml --model classic --json --platform " WEFT_SOURCE "/contrib/examples/platforms/";
  EXPECT_EQ(json(plan + "das4.yaml")["makespan"], 120);
  write("flow.yaml",
        "tasks: {t: {run: x, foreach: {i: 1..9}, gpus: 1, constraint: a100, estimate: {a100: 10}}}");
  EXPECT_EQ(json(plan + "cpu-gpu.yaml")["makespan"], 20);
}

}  // namespace
}  // namespace weft::test
