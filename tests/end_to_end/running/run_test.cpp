#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Running = Sandbox;

TEST_F(Running, TasksRunInOrderOnTheirPlannedNodes) {
  write("site.yaml", "nodes: {slow: {speed: 1}, fast: {speed: 2, cores: 2}}");
  write("flow.yaml", R"(
defaults: {estimate: 10ms}
tasks:
  gather: {run: cat part/* > all, inputs: [part/*], outputs: [all]}
  part: {foreach: {i: 1..9}, run: echo $WEFT_TASK $WEFT_NODE > part/$i, outputs: [part/$i]}
)");
  EXPECT_THAT(out("weft run flow.yaml --platform site.yaml --replan off --evaluations 9"),
              AllOf(HasSubstr("flow: succeeded"), HasSubstr("predicted"), HasSubstr("actual")));
  const Json run = status();
  std::string expected;
  for (const Json& entry : run["tasks"]) {
    EXPECT_EQ(entry["node"], entry["predicted_node"]);
    if (entry["name"] == "gather") continue;
    expected += entry["name"].get<std::string>() + " " + entry["node"].get<std::string>() + "\n";
    EXPECT_LE(entry["end"], run["tasks"][0]["start"]);
  }
  EXPECT_EQ(read("all"), expected);
  EXPECT_THAT(expected, AllOf(HasSubstr("slow"), HasSubstr("fast")));
  EXPECT_EQ(
      run["predicted_makespan"],
      json("weft plan flow.yaml --platform site.yaml --json --history off --evaluations 9")["makespan"]);
  EXPECT_GE(run["makespan"], run["tasks"][0]["end"]);
}

TEST_F(Running, ValuesReachATaskAsTyped) {
  write("flow.yaml", R"yaml(
tasks:
  sweep:
    foreach: {v: [007, no, $(touch hacked), 1e3, "a  'b'", ~]}
    run: printf '%s|' "$v" "$E" > "out/$v"
    env: {E: $HOME 0x10}
    outputs: [out/$v]
  direct: {run: [printf, "%s|", $HOME, "*", null]}
)yaml");
  out("weft run flow.yaml");
  for (const std::string value : {"007", "no", "$(touch hacked)", "1e3", "a  'b'", "~"}) {
    EXPECT_EQ(read("out/" + value), value + "|$HOME 0x10|");
  }
  EXPECT_FALSE(exists("hacked"));
  EXPECT_EQ(out("weft logs direct"), "$HOME|*|null|");
}

class TaskEnvironment : public Sandbox {
 protected:
  void SetUp() override {
    write("my study/flow.yaml", R"(
tasks:
  here: {run: 'greet; echo "${PWD##*/} $WEFT_CORES $WEFT_ATTEMPT $WEFT_ITERATION"; cat', cores: 2}
  there: {run: 'echo "$WEFT_LOCAL" > note; stat -c %a "$WEFT_LOCAL"', dir: sub, outputs: [sub/note]}
)");
    out("mkdir disk; greet() { echo hello; }; export -f greet; weft run 'my study/flow.yaml' --cores 2 "
        "--local-dir disk");
  }
};

TEST_F(TaskEnvironment, ATaskInheritsTheSubmittersEnvironmentWithWeftsVariablesAdded) {
  EXPECT_EQ(out("weft logs here"), "hello\nmy study 2 1 1");
}

TEST_F(TaskEnvironment, ATaskHasAPrivateLocalFolder) {
  EXPECT_EQ(out("weft logs there"), "700");
  EXPECT_THAT(read("my study/sub/note"), HasSubstr("/disk/weft-"));
}

TEST_F(TaskEnvironment, TheLocalFolderIsRemovedAfterTheRun) { EXPECT_EQ(out("ls disk"), ""); }

TEST_F(Running, NothingStartsWhenTheRunCannotFinish) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"inputs: [absent]", "'absent' does not exist"},
      {"inputs: [raw/*.fits]", "does not exist"},
      {"cores: 3", "needs 3 cores"},
      {"memory: 999T", "which no node has"}};
  for (const auto& [keys, words] : cases) {
    write("flow.yaml", "tasks:\n  a: {run: touch ran}\n  b: {run: 'true', after: a, " + keys + "}");
    const os::Captured result = sh("weft run flow.yaml --cores 2");
    EXPECT_EQ(result.code, 2);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("flow.yaml:3: "), HasSubstr(words)));
    EXPECT_FALSE(exists("ran") || exists("weft-runs"));
  }
}

TEST_F(Running, ARunFolderIsNeverOverwritten) {
  write("flow.yaml", "tasks: {a: {run: echo x >> count}}");
  write("mine/platform.yaml", "precious");
  out("weft run flow.yaml --run-dir kept --log-level debug");
  EXPECT_THAT(sh("weft run flow.yaml --run-dir kept").errors, HasSubstr("already holds a run"));
  EXPECT_EQ(sh("weft run flow.yaml --run-dir mine").code, 2);
  EXPECT_EQ(read("count") + read("mine/platform.yaml"), "x\nprecious");
  EXPECT_EQ(status(), json("weft status kept --json"));
  EXPECT_THAT(out("cat kept/logs/coordinator.log"), HasSubstr(" debug "));
  EXPECT_THAT(out("cat kept/logs/agent-*.log"), HasSubstr(" debug started a"));
}

TEST_F(Running, ALiveRunCanBeFollowed) {
  write(
      "flow.yaml",
      "tasks:\n  a: {run: 'echo early; until [ -e go ]; do sleep 0.02; done'}\n  b: {run: 'true', after: a}");
  const Json live = json(R"(
    weft run flow.yaml > /dev/null & await 'weft logs a 2> /dev/null | grep -q early'
    weft status --json; touch go; weft status --watch > watched; wait)");
  EXPECT_EQ(live["state"], "running");
  EXPECT_EQ(live["tasks"][0]["state"], "running");
  EXPECT_EQ(live["tasks"][1]["state"], "pending");
  EXPECT_EQ(live["predicted_makespan"], status()["predicted_makespan"]);
  EXPECT_THAT(read("watched"), HasSubstr("flow: succeeded"));
}

TEST_F(Running, ATerminalGetsABar) {
  write("flow.yaml", "tasks: {a: {run: sleep 0.3, estimate: 1m}}");
  EXPECT_THAT(out("TERM=xterm script -qec 'weft run flow.yaml' /dev/null"),
              AllOf(HasSubstr("[...."), HasSubstr(" left (")));
}

TEST_F(Running, ALogGetsPlainLines) {
  write("flow.yaml", "tasks: {a: {run: sleep 0.3; false, estimate: 1m}}");
  EXPECT_THAT(sh("weft run flow.yaml").errors,
              AllOf(HasSubstr("a failed on"), Not(HasSubstr("\r")), Not(HasSubstr("\x1b"))));
}

TEST_F(Running, APlainCommandMeansWhatItWouldToBash) {
  write("script", "echo no first line");
  write("flow.yaml", R"(
tasks:
  direct: {run: cat /proc/self/stat}
  script: {run: ./script}
  builtin: {run: type cd}
  assignment: {run: A=1 printenv A}
  function: {run: date}
  absent: {run: no-such-program}
)");
  sh("chmod +x script; date() { echo mine; }; export -f date; weft run flow.yaml");
  EXPECT_EQ(out("weft logs direct | cut -d' ' -f4"), status()["nodes"][0]["pid"].dump());
  EXPECT_EQ(out("for name in script builtin assignment function; do weft logs $name; done"),
            "no first line\ncd is a shell builtin\n1\nmine");
  EXPECT_EQ(task("absent")["exit_code"], 127);
}

class BriefTasks : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", "tasks: {a: {run: echo $i >> ran, foreach: {i: 1..500}, estimate: 1ms}}");
    out("weft run flow.yaml --cores 2");
  }
};

TEST_F(BriefTasks, EachRunsOnce) { EXPECT_EQ(out("sort -n ran"), out("seq 500")); }

TEST_F(BriefTasks, NoMoreRunAtOnceThanThereAreCores) {
  EXPECT_EQ(out("weft status --json | jq '[.tasks[] | [.start, 1], [.end, -1]] | sort | "
                "[foreach .[] as $step (0; . + $step[1])] | max'"),
            "2");
}

TEST_F(Running, LargeOutputIsKeptWhole) {
  write("flow.yaml", "tasks: {a: {run: seq 500000, foreach: {i: 1..2}}}");
  EXPECT_EQ(out("weft run flow.yaml --cores 2 > /dev/null; weft logs a.2 | cksum"),
            out("seq 500000 | cksum"));
}

TEST_F(Running, ARunKeepsTheDependenciesBetweenLargeSweeps) {
  write("flow.yaml",
        "defaults: {foreach: {i: 1..101}, estimate: 1ms}\ntasks:\n  a: {run: 'touch a$i'}\n"
        "  b: {run: 'set -- a*; [ $# = 101 ] && [ $i != 5 ]', after: a}\n  c: {run: 'true', after: b}");
  EXPECT_THAT(sh("weft run flow.yaml --agents 2 --cores 2").output,
              HasSubstr("201 succeeded, 1 failed, 101 blocked"));
}

}  // namespace
}  // namespace weft::test
