#include <gmock/gmock.h>

#include "planner/model/needs.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

void expect_mistake(const std::string& tasks, int line, const std::string& words) {
  EXPECT_THAT(error_from([&] { workflow_from("tasks:\n" + tasks); }),
              AllOf(StartsWith("flow.yaml:" + std::to_string(line) + ": "), HasSubstr(words)))
      << tasks;
}

TEST(Mistakes, ACycleIsShownAsItsPath) {
  expect_mistake(
      "  z: {run: x, after: c}\n  a: {run: x, inputs: [f]}\n  b: {run: x, after: a}\n  c: {run: x, after: b, "
      "outputs: [f]}",
      3, "a -> b -> c -> a");
  expect_mistake("  a: {run: x, after: a}", 2, "a -> a");
}

TEST(Mistakes, ALocalPathMustLieInsideTheLocalFolder) {
  expect_mistake("  a: {run: x, outputs: [$WEFT_LOCAL/]}", 2, "name a folder in it");
  expect_mistake("  a: {run: x, outputs: [$WEFT_LOCAL/../x]}", 2, "cannot leave $WEFT_LOCAL");
  expect_mistake("  a: {run: x, inputs: [$WEFT_LOCAL/a/../../x]}", 2, "cannot leave $WEFT_LOCAL");
}

TEST(Mistakes, ASubWorkflowTakesNoKeyThatOnlyACommandCouldUse) {
  for (const std::string key :
       {"cores: 2", "memory: 1G", "gpus: 1", "nodes: 2", "constraint: big", "inputs: {a: b}"})
    expect_mistake("  a: {workflow: sub.yaml, " + key + "}", 2, "a sub-workflow");
  EXPECT_EQ(workflow_from("defaults: {cores: 2}\ntasks: {a: {workflow: sub.yaml}}").tasks.size(), 1);
}

TEST(Mistakes, OnlyATaskWhoseAttemptsCanRunSideBySideMaySetSpeculate) {
  for (const auto& [keys, words] : Variables{{"outputs: f", "may write only to $WEFT_LOCAL"},
                                             {"temp: f", "may write only to $WEFT_LOCAL"},
                                             {"updates: f", "has updates"},
                                             {"updates: f, checkpoint: {signal: USR1}", "has a checkpoint"},
                                             {"repeat: {until: x, max: 2}", "is a loop"},
                                             {"nodes: 2", "spans several nodes"},
                                             {"foreach: {n: [1, 2]}, nodes: $n", "spans several nodes"}}) {
    expect_mistake("  a: {run: x, speculate: true, " + keys + "}", 2, words);
    EXPECT_NO_THROW(workflow_from("defaults: {speculate: true}\ntasks: {a: {run: x, " + keys + "}}")) << keys;
  }
  expect_mistake("  a: {workflow: sub.yaml, speculate: true}", 2, "in its own file");
}

TEST(Mistakes, AnUnknownNameGetsTheNearestMatch) {
  expect_mistake("  project: {run: x}\n  add:\n    run: x\n    after: [projcet]", 5,
                 "'projcet'; did you mean 'project'?");
  expect_mistake("  a:\n    run: x\n    retires: 2", 4, "did you mean 'retries'?");
  expect_mistake("  a: {run: x, mem: 2G}", 2, "did you mean 'memory'?");
  expect_mistake("  a: {run: x, foreach: {tile: [a]}, inputs: [$tiel]}", 2, "did you mean 'tile'?");
  expect_mistake("  a: {run: x, foreach: {i: [1]}, outputs: [$i_out]}", 2, "\"${i}_out\"");
}

TEST(Mistakes, ARepeatedTaskNamesBothLines) {
  expect_mistake("  a: {run: x}\n  a: {run: y}", 3, "task 'a' is repeated; the first is on line 2");
  expect_mistake("  a: {run: x, foreach: {i: [1]}}\n  a.1: {run: y}", 3, "the first is on line 2");
  expect_mistake("  a: {run: x, foreach: {i: [1, 1]}}", 2, "values of its foreach");
}

TEST(Mistakes, TwoWritersOfOneFileAreNamed) {
  expect_mistake("  a: {run: x, outputs: [d/e/f]}\n  b: {run: x, outputs: [d]}", 2,
                 "'b' (line 3), whose output is all of 'd'");
  expect_mistake("  a: {run: x, outputs: [f]}\n  b: {run: x, outputs: [./f]}", 3,
                 "two writers, 'a' (line 2) and 'b'");
  expect_mistake("  a: {run: x, foreach: {i: 1..9}, outputs: [f]}", 2,
                 "put the sweep's variables in the path");
}

TEST(Mistakes, ABadValueIsExplainedOnItsLine) {
  expect_mistake("  a:\n    run: x\n    memory: 2 gigs", 4, "memory: '2 gigs' is not a size");
  expect_mistake("  a: {run: x, timeout: 90}", 2, "timeout: '90' is ambiguous");
  expect_mistake("  a: {run: x, cores: 0}", 2, "cores: '0' is not a whole number");
  expect_mistake("  a: {run: x, foreach: {i: [1..5]}}", 2, "drop the brackets");
  expect_mistake("  a: {run: x, foreach: {i: 5..1}}", 2, "is empty");
  expect_mistake("  a: {run: x, env: {a-b: 1}}", 2, "cannot name a variable");
  expect_mistake("  a: {run: x, env: {PATH: '$PATH:/opt'}}", 2, "not expanded");
  expect_mistake("  a: {cores: 1}", 2, "has no 'run'");
  expect_mistake("  a: {run: x, repeat: 2}", 2, "write repeat: {until: COMMAND, max: N}");
  expect_mistake("  a: {run: x, constraint: a&b|c}", 2, "not of the form");
  expect_mistake("  a: {run: x, inputs: [f], outputs: [f]}", 2, "both an input and an output");
  expect_mistake("  a: {run: x, inputs: [$WEFT_LOCAL/f]}", 2, "no task writes");
}

TEST(Mistakes, YamlTrapsSayWhatToQuote) {
  expect_mistake("  a:\n    inputs: [${name}.txt]", 3, "${name} needs quotes");
  expect_mistake("  a:\n    inputs: [*.fits]", 3, "starts with * needs quotes");
  expect_mistake("  a:\n    inputs: [*fits]", 3, "starts with * needs quotes");
  expect_mistake("  a:\n    run: echo note: x", 3, "needs quotes");
  expect_mistake("  a:\n    run: ! grep x f", 3, "starts with ! needs quotes");
  expect_mistake("  a:\n    run:\u00A0x", 3, "no-break space");
  expect_mistake("  a:\n  \u00A0\u00A0run: x", 3, "no-break space");
  expect_mistake("  a:\n\trun: x", 3, "not tabs");
  expect_mistake("  a:\n    run: 'open\n  b: {}\n", 3, "never closed");
  expect_mistake("  a:\n    run: caf\xE9 x\n", 3, "UTF-8");
}

TEST(Mistakes, SeveralAreReportedAtOnce) {
  EXPECT_THAT(error_from([] { workflow_from("tasks:\n  a: {run: x, cores: two}\n  b: {runn: x}"); }),
              AllOf(HasSubstr("flow.yaml:2:"), HasSubstr("flow.yaml:3:")));
}

TEST(Mistakes, InputPastALimitIsRefused) {
  expect_mistake("  a: {run: x, foreach: {i: 1..100000, j: 1..100000}}", 2, "limit");
  expect_mistake("  a: {run: x, foreach: {i: 1..5000}, outputs: [o/$i], inputs: [o/*]}", 2, "limit");
  expect_mistake("  a: " + std::string(100000, '['), 2, "limit");
  std::string bomb = "  a: [&a0 [x]";
  for (int level = 1; level < 12; ++level) {
    bomb += ", &a" + std::to_string(level) + " [";
    for (int copy = 0; copy < 10; ++copy) bomb += "*a" + std::to_string(level - 1) + ", ";
    bomb += "]";
  }
  expect_mistake(bomb + "]", 2, "limit");
}

TEST(Mistakes, ANeedMustBeMetByOneNode) {
  const Platform platform =
      platform_from("nodes: {wide: {cores: 8, memory: 1G}, deep: {cores: 1, memory: 64G}}");
  const Workflow workflow = workflow_from("tasks:\n  a: {run: x, cores: 4, memory: 2G}");
  EXPECT_THAT(error_from([&] { require_needs_met(workflow, platform); }),
              StartsWith("flow.yaml:2: task 'a' needs 4 cores and 2G of memory, which no node has"));
  const Platform gpus = platform_from("nodes: {g: {gpus: 2, features: a100}, c: {cores: 8}}");
  const auto error_for = [&](const std::string& keys) {
    return error_from([&] { require_needs_met(workflow_from("tasks: {a: {run: x, " + keys + "}}"), gpus); });
  };
  EXPECT_THAT(error_for("gpus: 3"), HasSubstr("the nearest is g, with 1 core and 2 GPUs"));
  EXPECT_THAT(error_for("constraint: a10"), HasSubstr("which no node meets; did you mean 'a100'?"));
  EXPECT_THAT(error_for("constraint: a100|v100, cores: 2"), HasSubstr("no node that meets its constraint"));
}

TEST(Mistakes, APlatformFileGetsTheSameKindOfMessage) {
  const auto error_in = [](const char* yaml) { return error_from([&] { platform_from(yaml); }); };
  EXPECT_THAT(error_in("nodes:\n  n[1-2]: {}\n  n2: {}"), StartsWith("site.yaml:3: node 'n2' is repeated"));
  EXPECT_THAT(error_in("nodes:\n  n1: {speed: 0}"), StartsWith("site.yaml:2: speed:"));
  EXPECT_THAT(error_in("nodes: {gpu1: {}}\nlinks:\n- {between: [gpu1, gpu2]}"),
              HasSubstr("3: unknown node 'gpu2'"));
  EXPECT_THAT(error_in(""), HasSubstr("no nodes"));
}

}  // namespace
}  // namespace weft::test
