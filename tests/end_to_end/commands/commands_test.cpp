#include "base/text.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Commands = Sandbox;

TEST_F(Commands, CheckGivesTheSizeOfTheGraph) {
  write("flow.yaml", "tasks:\n  a: {run: x, foreach: {i: 1..3}, inputs: [data]}\n  b: {run: x, after: a}");
  EXPECT_EQ(json("weft check flow.yaml --json"), Json({{"tasks", 4}, {"edges", 3}}));
}

TEST_F(Commands, CheckOnlyWarnsOfAMissingInput) {
  write("flow.yaml", "tasks:\n  a: {run: x, inputs: [data]}");
  const os::Captured result = sh("weft check flow.yaml --json");
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.errors, HasSubstr("flow.yaml:2: the input 'data' does not exist"));
}

TEST_F(Commands, BadUsageOrInputIsRefusedWithStatusTwo) {
  write("bad.yaml", "tasks: {a: {run: x, after: a}}");
  write("flow.yaml", "tasks: {a: {run: 'true'}}");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"weft", "Usage"},
      {"weft stauts", "did you mean 'status'?"},
      {"weft check", "FILE is required"},
      {"weft check absent.yaml", "cannot read 'absent.yaml'"},
      {"weft check .", "cannot read '.'"},
      {"weft check bad.yaml", "bad.yaml:1: dependency cycle"},
      {"weft plan flow.yaml --algoritm heft", "did you mean '--algorithm'?"},
      {"weft plan flow.yaml --algorithm hetf", "did you mean 'heft'?"},
      {"weft run flow.yaml --agents 0", "--agents"},
      {"weft run flow.yaml --log-level loud", "unknown log level"},
      {"weft status", "no run was started"},
      {"weft status elsewhere", "neither a run folder nor a job id"}};
  for (const auto& [command, words] : cases) {
    const os::Captured result = sh(command);
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_EQ(result.output, "") << command;
    EXPECT_THAT(result.errors, HasSubstr(words)) << command;
  }
}

TEST_F(Commands, PlanKeepsALargeLocalFileOnItsNode) {
  write("site.yaml", "network: {bandwidth: 1MB/s}\nnodes: {a: {}, b: {}}");
  write("flow.yaml", R"(
defaults: {run: x, estimate: 10}
tasks:
  make: {outputs: {$WEFT_LOCAL/big: 1GB}}
  use: {foreach: {i: 1..2}, inputs: [$WEFT_LOCAL/big]}
)");
  const Json plan =
      json("weft plan flow.yaml --platform site.yaml --model classic --algorithm copeft --json");
  EXPECT_EQ(plan["algorithm"], "copeft");
  EXPECT_EQ(plan["makespan"], 30);
  EXPECT_EQ(plan["lower_bound"], 20);
  EXPECT_GT(plan["planning_seconds"], 0);
  EXPECT_EQ(plan["tasks"][0], Json({{"name", "make"}, {"node", "a"}, {"start", 0}, {"end", 10}}));
  EXPECT_THAT(out("weft plan flow.yaml --platform site.yaml"), HasSubstr("predicted makespan 30s"));
}

class Probing : public Sandbox {
 protected:
  Probing() { write("flow.yaml", "tasks: {a: {run: x, estimate: 10}}"); }

  /// Probes two agents into site.json, and expects a plan with these flags to use the speed that was found.
  void expect_plan_uses_probe(const std::string& flags) const {
    const Json probed = json("weft probe --agents 2 --cores 3 --json | tee site.json");
    EXPECT_EQ(probed["nodes"]["local2"]["cores"], 3);
    const double expected = 10 / probed["nodes"]["local1"]["speed"].get<double>();
    EXPECT_NEAR(json("weft plan flow.yaml --json " + flags)["makespan"], expected, expected / 50);
  }
};

TEST_F(Probing, APlanSaysWhenThereHasBeenNone) {
  EXPECT_THAT(sh("weft plan flow.yaml").errors, HasSubstr("has not been measured"));
}

TEST_F(Probing, ItsJsonIsAPlatform) { expect_plan_uses_probe("--platform site.json"); }

TEST_F(Probing, ItsYamlIsAPlatform) {
  EXPECT_THAT(out("weft probe -o site.yaml; weft check flow.yaml --platform site.yaml"),
              HasSubstr("no mistakes"));
}

TEST_F(Probing, ItsResultIsRemembered) { expect_plan_uses_probe(""); }

TEST_F(Commands, TheExampleHasNoMistakes) {
  const os::Captured result =
      sh("weft check --json " + shell_quote(WEFT_SOURCE "/contrib/examples/mosaic/flow.yaml"));
  EXPECT_EQ(result.errors, "");
  EXPECT_GE(Json::parse(result.output)["tasks"], 40);
}

}  // namespace
}  // namespace weft::test
