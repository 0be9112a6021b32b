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
};

TEST_F(PlannerCommands, APlanShowsItsBoundAndCriticalPath) {
  write("wide.yaml", "nodes: {n: {cores: 2}}");
  const std::string plan =
      "weft plan diamond.xml --platform wide.yaml --model classic --search-time 50ms --seed 3";
  EXPECT_THAT(out(plan), AllOf(HasSubstr("lower bound 17s"),
                               HasSubstr("critical path: split -> right -> merge (17s running")));
  EXPECT_EQ(json(plan + " --json")["critical_path"], Json({"split", "right", "merge"}));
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

TEST_F(PlannerCommands, AGraphReadsBackAndNamesStayTextInIt) {
  const std::string plan = " --platform two.yaml --algorithm heft --json | jq .makespan";
  EXPECT_EQ(out("weft graph diamond.xml > diamond.dot && weft plan diamond.dot" + plan),
            out("weft plan diamond.xml" + plan));
  write(
      "flow.yaml",
      R"(tasks: {'<b> &lt; "x" \N\': {run: x, foreach: {i: 1..3}}, last: {run: x, after: '<b> &lt; "x" \N\'}})");
  EXPECT_THAT(
      out("weft graph flow.yaml --fold -o flow.svg && cat flow.svg"),
      AllOf(HasSubstr(R"(>&lt;b&gt; &amp;lt; &quot;x&quot; \N\</text>)"), HasSubstr(">3 tasks</text>")));
}

TEST_F(PlannerCommands, CompareGivesEveryMeasureAndARecommendation) {
  write("bag.yaml", "tasks: {t: {run: x, foreach: {i: 1..4}, estimate: 6}}");
  write("odd.yaml", "nodes: {slow: {}, fast: {speed: 6}}");
  const Json comparison =
      json("weft compare bag.yaml --platform odd.yaml --algorithm fifo,heft --model classic --json");
  EXPECT_EQ(comparison["recommendation"]["algorithm"], "heft");
  EXPECT_EQ(comparison["standings"][1]["geometric_mean"], 1.5);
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

TEST_F(PlannerCommands, CompareWritesARowForEachCaseAndNoFormula) {
  write("=a,b.xml", sample("diamond.xml"));
  write("one.yaml", "nodes: {n: {}}");
  const std::string compare =
      "weft compare diamond.xml =a,b.xml --platform two.yaml --platform one.yaml --evaluations 10";
  EXPECT_EQ(out(compare + " --csv | wc -l"), "53");
  EXPECT_THAT(out(compare + " --csv"), HasSubstr("\n\"'=a,b.xml\",one.yaml,heft,"));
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

TEST_F(PlannerCommands, ARunThroughAJoinKeepsTheOrderAndBlocksAfterAFailure) {
  write("flow.yaml",
        "defaults: {foreach: {i: 1..101}, estimate: 1ms}\ntasks:\n  a: {run: 'touch a$i'}\n"
        "  b: {run: 'set -- a*; [ $# = 101 ] && [ $i != 5 ]', after: a}\n  c: {run: 'true', after: b}");
  EXPECT_THAT(sh("weft run flow.yaml --agents 2 --cores 2").output,
              HasSubstr("201 succeeded, 1 failed, 101 blocked"));
}

}  // namespace
}  // namespace weft::test
