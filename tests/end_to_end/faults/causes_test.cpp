#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Causes : public Sandbox {
 protected:
  /// Gives all that `weft run` prints.
  std::string said_of(const std::string& flow, const std::string& flags = "") const {
    write("flow.yaml", flow);
    return sh("weft run flow.yaml " + flags + " 2>&1").output;
  }
};

TEST_F(Causes, Status126PointsToThePermission) {
  write("tool", "#!/bin/sh\n");
  EXPECT_THAT(said_of("tasks: {t: {run: ./tool}}"), HasSubstr("126 (a command could not be executed"));
}

TEST_F(Causes, Status127PointsToAMissingCommand) {
  EXPECT_THAT(said_of("tasks: {t: {run: ./absent}}"),
              HasSubstr("127 (a command or its interpreter was not found"));
}

TEST_F(Causes, Status141PointsToThePipe) {
  EXPECT_THAT(said_of("tasks: {t: {run: yes | head -1}}"), HasSubstr("141 (SIGPIPE"));
}

TEST_F(Causes, ACommandThatYamlCutsIsRefused) {
  EXPECT_THAT(said_of("tasks:\n  t:\n    run: echo \"sample #1\" > out\n"),
              HasSubstr("flow.yaml:3: run: YAML ends this command at the #"));
}

TEST_F(Causes, ACommentAfterACommandIsAllowed) {
  EXPECT_THAT(said_of("tasks:\n  t:\n    run: echo \"1\"  # it's why\n"), HasSubstr("flow: succeeded"));
}

TEST_F(Causes, AMisspeltVariableIsRefused) {
  EXPECT_THAT(said_of("tasks: {t: {foreach: {sample: [a]}, run: touch $smaple.out}}"),
              AllOf(HasSubstr("$smaple, which nothing defines"), HasSubstr("'sample'")));
}

TEST_F(Causes, AVariableThatTheCommandSetsIsNotMisspelt) {
  for (const std::string command : {"samples=1; echo $samples", "for samples in 1; do echo $samples; done",
                                    "echo ${samples-}", "awk ''{ print $samples }'' < /dev/null"})
    EXPECT_THAT(said_of("tasks: {t: {foreach: {sample: [a]}, run: '" + command + "'}}"),
                HasSubstr("flow: succeeded"));
}

TEST_F(Causes, ControlCharactersNeverReachTheTerminal) {
  write("flow.yaml", R"(
name: "n\e[2J"
tasks: {t: {foreach: {v: ["a\e]0;x\a", "b\u009b"]}, run: "printf '\\e[31m'; false # \e[1m"}}
)");
  write("wrong.yaml", R"(tasks: {t: {"r\e[2Jun": x}})");
  const std::string said =
      sh("exec 2>&1; set +e; weft run flow.yaml; weft status; weft plan flow.yaml; weft check wrong.yaml")
          .output;
  EXPECT_THAT(said, AllOf(HasSubstr("failed"), Not(HasSubstr("\x1b")), Not(HasSubstr("\a")),
                          Not(HasSubstr("\u009b"))));
}

TEST_F(Causes, AClosedPipeLeavesTheStatusAlone) {
  write("flow.yaml", "tasks: {t: {run: 'until [ -e closed ]; do sleep 0.01; done; exit $CODE'}}");
  for (const std::string code : {"0", "1"})
    EXPECT_EQ(out("rm -f closed; CODE=" + code +
                  " weft run flow.yaml 2>&1 | { exec <&-; touch closed; }; echo ${PIPESTATUS[0]}"),
              code);
}

TEST_F(Causes, ACommandThatFailsEverywhereGetsNoNodeSetAside) {
  EXPECT_THAT(said_of("tasks: {good: {foreach: {i: 1..12}, run: 'true'}, bad: {foreach: {i: 1..18}, after: "
                      "good, run: 'false'}}",
                      "--agents 3 --cores 1"),
              AllOf(HasSubstr("18 failed"), Not(HasSubstr("set aside"))));
}

}  // namespace
}  // namespace weft::test
