#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Patterns : public Sandbox {
 protected:
  /// Returns the exit status, followed by each task's state.
  std::string run(const std::string& tasks, const std::string& flags = "") const {
    write("flow.yaml", "defaults: {run: echo $WEFT_TASK >> ran, retry_delay: 0}\ntasks:\n" + tasks);
    return out("code=0; weft run flow.yaml --cores 4 " + flags + R"( >&2 || code=$?
               echo $code $(weft status --json | jq -r '.tasks[] | .name + ":" + .state'))");
  }

  /// Plans a sweep of four tasks with these keys on two nodes.
  Json plan_of(const std::string& keys) const {
    write("nodes.yaml", "nodes: {a: {cores: 2}, b: {cores: 2, speed: 0.9}}");
    write("flow.yaml", "tasks: {t: {foreach: {i: 1..4}, run: x, estimate: 10s, " + keys + "}}");
    return json("weft plan flow.yaml --platform nodes.yaml --json");
  }
};

TEST_F(Patterns, AChoiceSkipsOneBranchWithAllThatFollowsOnlyIt) {
  EXPECT_EQ(run(R"(
  left: {when: 'false', run: echo left > $WEFT_LOCAL/x, outputs: [$WEFT_LOCAL/x, own]}
  right: {when: [test, a b, =, a b], run: echo right > $WEFT_LOCAL/x, outputs: [$WEFT_LOCAL/x]}
  below: {after: left}
  reader: {inputs: [own]}
  merge: {after: [below, right], inputs: [$WEFT_LOCAL/x], run: cp $WEFT_LOCAL/x merged}
)",
                "--agents 2"),
            "0 left:skipped right:succeeded below:skipped reader:skipped merge:succeeded");
  EXPECT_EQ(read("merged"), "right\n");
  EXPECT_EQ(run("  a: {when: exit 2}\n  b: {after: a}"), "1 a:failed b:blocked");
  EXPECT_EQ(task("a")["cause"], "its condition failed: exit status 2");
}

TEST_F(Patterns, AJoinGoesAheadWithTheFirstSuccessOrWhenItsWaitIsOver) {
  EXPECT_EQ(run(R"(
  quick: {}
  slow: {run: 'until [ -e any -a -e timed ]; do sleep 0.05; done', timeout: 60s}
  any: {after: [quick, slow], join: any, run: touch any}
  timed: {after: [quick, slow], wait: 300ms, run: touch timed}
)"),
            "0 quick:succeeded slow:succeeded any:succeeded timed:succeeded");
  EXPECT_GE(task("timed")["start"].get<double>(), task("quick")["end"].get<double>() + 0.29);
  EXPECT_EQ(run(R"(
  bad: {run: 'false'}
  late: {run: sleep 1}
  any: {after: [bad, late], join: any}
  impatient: {after: [bad, late], join: any, wait: 1ms}
  all: {after: [bad, late], wait: 1ms}
)"),
            "1 bad:failed late:succeeded any:succeeded impatient:blocked all:blocked");
}

TEST_F(Patterns, AJoinIsNotSkippedWithTheOtherWriterOfItsInput) {
  EXPECT_EQ(run(R"(
  quick: {}
  taken: {run: sleep 0.2; touch a, when: 'true', outputs: [a]}
  other: {run: touch a, when: 'false', outputs: [a]}
  join: {inputs: [a], after: [taken, quick], wait: 60s}
)"),
            "0 quick:succeeded taken:succeeded other:skipped join:succeeded");
  EXPECT_EQ(run(R"(
  slow: {run: sleep 0.2}
  first: {run: touch b, outputs: [b]}
  handler: {run: touch b, after_failed: first, recovers: true, outputs: [b]}
  join: {inputs: [b], after: [first, slow], wait: 60s}
)"),
            "0 slow:succeeded first:succeeded handler:skipped join:succeeded");
}

TEST_F(Patterns, OnlyAHandlerThatRecoversLetsTheRunGoOn) {
  const std::string rest = "  b: {after: a}\n  tidy: {after_ended: b}\n";
  EXPECT_EQ(run("  a: {run: 'false', retries: 1}\n  h: {after_failed: a}\n" + rest),
            "1 a:failed h:succeeded b:blocked tidy:succeeded");
  EXPECT_EQ(run("  a: {}\n  h: {after_failed: a, recovers: true}\n" + rest),
            "0 a:succeeded h:skipped b:succeeded tidy:succeeded");
  EXPECT_EQ(run("  a: {run: 'false'}\n  h: {after_failed: a, recovers: true, when: 'false'}\n" + rest),
            "1 a:failed h:skipped b:blocked tidy:succeeded");
  EXPECT_EQ(run("  a: {run: 'false'}\n  h: {after_failed: a, recovers: true, run: 'false'}\n  g: "
                "{after_failed: h, recovers: true}\n" +
                rest),
            "0 a:failed h:failed g:succeeded b:succeeded tidy:succeeded");
  EXPECT_EQ(run("  a: {run: 'false'}\n  b: {after: a}\n  h: {after_failed: [a, b], recovers: true}\n  c: "
                "{after: b}"),
            "0 a:failed b:blocked h:succeeded c:succeeded");
}

TEST_F(Patterns, EachIterationOfALoopHasItsOwnRetries) {
  EXPECT_EQ(run(R"(
  loop:
    run: '[ $WEFT_ATTEMPT = 2 ]; echo $WEFT_ITERATION >> iterations'
    retries: 1
    repeat: {until: '[ $(wc -l < iterations) = 3 ]', max: 3}
)",
                "--agents 2"),
            "0 loop:succeeded");
  EXPECT_EQ(out("xargs < iterations"), "1 2 3");
}

TEST_F(Patterns, ALoopRepeatsUntilItsConditionHolds) {
  EXPECT_EQ(run(R"(
  local:
    run: echo $WEFT_ITERATION >> $WEFT_LOCAL/state
    outputs: [$WEFT_LOCAL/state]
    repeat: {until: grep -qx 4 $WEFT_LOCAL/state, max: 9}
  keep: {inputs: [$WEFT_LOCAL/state], run: cp $WEFT_LOCAL/state .}
)",
                "--agents 2"),
            "0 local:succeeded keep:succeeded");
  EXPECT_EQ(out("xargs < state"), "1 2 3 4");
}

TEST_F(Patterns, ALoopThatReachesItsMaxFailsWithNoRetry) {
  EXPECT_EQ(run("  endless: {repeat: {until: 'false', max: 2}, retries: 5}"), "1 endless:failed");
  EXPECT_EQ(out("xargs < ran"), "endless endless");
  EXPECT_THAT(task("endless")["cause"].get<std::string>(), HasSubstr("reached max: 2"));
}

TEST_F(Patterns, AnUntilThatCannotBeRunFailsItsLoopAfterOneIteration) {
  write("not-executable", "true\n");
  EXPECT_EQ(run(R"(
  misspelt: {repeat: {until: ./absent, max: 9}}
  forbidden: {repeat: {until: ./not-executable, max: 9}}
)"),
            "1 misspelt:failed forbidden:failed");
  EXPECT_EQ(out("sort ran | xargs"), "forbidden misspelt");
  EXPECT_THAT(task("misspelt")["cause"].get<std::string>(), HasSubstr("its 'until' failed: exit status 127"));
}

TEST_F(Patterns, ALoopsStateOutlastsALostIteration) {
  write("flow.yaml", R"(
tasks:
  count:
    run: |
      if [ $WEFT_ITERATION$WEFT_ATTEMPT = 31 ]; then touch stuck; sleep 100; fi
      echo $WEFT_ITERATION >> state
    outputs: [state]
    repeat: {until: '[ $WEFT_ITERATION = 4 ]', max: 9}
)");
  EXPECT_EQ(out("weft run flow.yaml >&2 & await test -e stuck; kill -KILL $!; wait; weft run flow.yaml "
                "--resume >&2; xargs < state"),
            "1 2 3 4");
}

TEST_F(Patterns, ALoopThatKeepsStartingOverRunsOutOfRetries) {
  EXPECT_EQ(run(R"(
  local:
    run: echo $WEFT_ITERATION | tee -a ran > $WEFT_LOCAL/s; [ $WEFT_ITERATION != 2 ]
    outputs: [$WEFT_LOCAL/s]
    retries: 1
    repeat: {until: 'false', max: 9}
)"),
            "1 local:failed");
  EXPECT_EQ(out("xargs < ran"), "1 2 1 2");
}

TEST_F(Patterns, AResumeGoesOnFromTheIterationThatFailed) {
  const std::string tasks = R"(
  no: {when: 'echo asked >> ran; false'}
  first: {run: 'echo first >> ran; false'}
  second: {after_failed: first, recovers: true}
  loop:
    after: [no, first]
    run: '[ $WEFT_ITERATION != 3 -o -e mended ]; echo iteration$WEFT_ITERATION >> ran'
    repeat: {until: '[ $WEFT_ITERATION = 4 ]', max: 9}
  tidy: {after_ended: loop}
)";
  EXPECT_EQ(run(tasks), "1 no:skipped first:failed second:succeeded loop:failed tidy:succeeded");
  out("rm ran; touch mended");
  EXPECT_EQ(run(tasks, "--resume"),
            "0 no:skipped first:failed second:succeeded loop:succeeded tidy:succeeded");
  EXPECT_EQ(out("weft run flow.yaml --resume >&2; xargs < ran"), "iteration3 iteration4 tidy");
}

TEST_F(Patterns, ASetUpRunsOnceOnEachNodeThatNeedsIt) {
  write("flow.yaml", R"(
setups:
  tool: {run: sleep 0.2; echo $WEFT_NODE | tee -a set-up > $WEFT_LOCAL/tool, estimate: 1ms}
tasks:
  use: {foreach: {i: 1..12}, setup: tool, run: sleep 0.1; cat $WEFT_LOCAL/tool >> used}
  broken: {foreach: {i: 1..3}, setup: echo no compiler | tee -a tried; exit 3, run: 'true', constraint: first}
)");
  write("nodes.yaml", "nodes: {a: {cores: 3, features: first}, b: {cores: 3}}");
  EXPECT_THAT(sh("weft run flow.yaml --platform nodes.yaml").output,
              AllOf(HasSubstr("its set-up failed: exit status 3\n  | no compiler"),
                    HasSubstr("12 succeeded, 3 failed")));
  EXPECT_EQ(out("sort set-up | xargs; sort -u used | xargs; wc -l < tried"), "a b\na b\n1");
}

TEST_F(Patterns, ThePlanCountsSetUps) {
  const Json costly = plan_of("setup: {run: x, estimate: 100s}");
  EXPECT_NEAR(costly["makespan"].get<double>(), 120, 0.1);
  for (const Json& planned : costly["tasks"]) EXPECT_EQ(planned["node"], "a");
  EXPECT_NEAR(plan_of("setup: {run: x, estimate: 1s}")["makespan"].get<double>(), 11 / 0.9, 0.1);
}

TEST_F(Patterns, ThePlanKeepsToMaxParallel) {
  EXPECT_NEAR(plan_of("max_parallel: 1")["makespan"].get<double>(), 40, 0.1);
}

TEST_F(Patterns, ThePredictionFollowsThePathsThatEarlierRunsTook) {
  write("flow.yaml", R"(
tasks:
  long: {when: test -e wanted, run: sleep 0.1}
  never: {when: 'false', run: x, estimate: 1000s}
  loop: {run: sleep 0.2, estimate: 0.2s, repeat: {until: '[ $WEFT_ITERATION = $(cat iterations) ]', max: 100}}
)");
  const auto plan = [&] { return json("weft plan flow.yaml --json"); };
  EXPECT_GT(plan()["makespan"].get<double>(), 100);
  EXPECT_LT(plan()["range"]["p10"].get<double>(), 2);
  out("for iterations in 3 3 9; do echo $iterations > iterations; weft run flow.yaml >&2; done");
  const Json learnt = plan();
  const double likeliest = learnt["makespan"].get<double>();
  EXPECT_LT(likeliest, 3);
  EXPECT_GT(likeliest, 0.55);
  EXPECT_GT(learnt["range"]["p90"].get<double>(), 2.5 * likeliest);
}

}  // namespace
}  // namespace weft::test
