#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Pools : public Sandbox {
 protected:
  /// `hold N` fails if N others run already.
  void SetUp() override {
    write("hold",
          "touch held.$$; count=$(ls held.* 2>&- | wc -l); sleep 0.03; rm held.$$; echo >> ran; [ $count -le "
          "$1 ]");
    write("site.yaml", R"(nodes: {"n[1-2]": {cores: 4}})");
  }

  /// Gives the number of attempts.
  std::string run(const std::string& flow) const {
    write("flow.yaml", flow);
    return out("weft run flow.yaml --agents 2 --cores 4 >&2; wc -l < ran");
  }

  double makespan_of(const std::string& flow) const {
    write("flow.yaml", flow);
    return json("weft plan flow.yaml --platform site.yaml --json")["makespan"];
  }
};

TEST_F(Pools, TasksOfSeveralStepsShareTheTotal) {
  EXPECT_EQ(run(R"(
resources: {db: 2}
tasks:
  a: {foreach: {i: 1..4}, resources: {db: 1}, run: sh hold 2}
  b: {foreach: {i: 1..2}, resources: {db: 2}, run: sh hold 1}
)"),
            "6");
}

TEST_F(Pools, TheWholeTotalIsUsed) {
  write("meet",
        std::string(kShellFunctions) + "touch here.$i; await '[ $(ls here.* | wc -l) = 3 ]'; echo >> ran");
  EXPECT_EQ(run("resources: {db: 3}\ntasks: {a: {foreach: {i: 1..3}, resources: {db: 1}, run: bash meet}}"),
            "3");
}

TEST_F(Pools, TheyHoldTogetherWithMaxParallel) {
  EXPECT_EQ(run(R"(
resources: {db: 2, port: 1}
tasks:
  a: {foreach: {i: 1..4}, max_parallel: 1, resources: {db: 1}, run: sh hold 2}
  b: {foreach: {i: 1..4}, max_parallel: 3, resources: {db: 1, port: 1}, run: sh hold 2}
)"),
            "8");
}

TEST_F(Pools, AFailedAttemptGivesItsShareBack) {
  EXPECT_EQ(run(R"(
resources: {db: 1}
tasks:
  a: {foreach: {i: 1..3}, resources: {db: 1}, retries: 1, retry_delay: 0, run: 'sh hold 1; [ $WEFT_ATTEMPT = 2 ]'}
)"),
            "6");
}

TEST_F(Pools, SubWorkflowsShareTheOuterTotal) {
  write("part.yaml", "tasks: {u: {resources: {db: 1}, run: sh hold 1}}");
  EXPECT_EQ(run("resources: {db: 1}\ntasks: {a: {foreach: {i: 1..4}, workflow: part.yaml}}"), "4");
}

TEST_F(Pools, OnlyTheTasksOfASubWorkflowCanHoldThem) {
  write("flow.yaml", "resources: {db: 1}\ntasks: {a: {resources: {db: 1}, workflow: part.yaml}}");
  EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("names its resources in its own file"));
}

TEST_F(Pools, AMisspeltNameGetsAWarning) {
  write("flow.yaml", "resources: {database: 1}\ntasks: {a: {resources: {databse: 1}, run: x}}");
  EXPECT_THAT(sh("weft check flow.yaml").errors,
              HasSubstr("'databse' has no total; did you mean 'database'?"));
}

TEST_F(Pools, APlanCountsWithThem) {
  EXPECT_NEAR(
      makespan_of(
          "resources: {db: 2}\ntasks: {a: {foreach: {i: 1..6}, resources: {db: 1}, estimate: 100, run: x}}"),
      300, 5);
}

TEST_F(Pools, ATaskThatNeedsMoreThanTheTotalIsRefused) {
  write("flow.yaml", "resources: {db: 2}\ntasks: {a: {resources: {db: 3}, run: x}}");
  const os::Captured result = sh("weft run flow.yaml");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, AllOf(HasSubstr("flow.yaml:2"), HasSubstr("db")));
}

}  // namespace
}  // namespace weft::test
