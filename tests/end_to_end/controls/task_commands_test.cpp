#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class OneTask : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
params: {word: hello}
tasks:
  frail: {foreach: {n: [1]}, dir: work, run: echo $word $n; test -e ../mended}
  next: {run: touch next.out, after: frail, outputs: [next.out]}
  hold: {run: 'echo begun; touch held; for i in {1..1500}; do [ -e go ] && break; sleep 0.05; done; echo ended'}
  last: {run: 'true', after: hold}
)");
  }

  /// Runs the script while `hold` runs and `frail.1` has failed.
  std::string while_live(const std::string& script) const {
    return out(R"(
is() { [[ $(weft show "$1" 2> /dev/null) == "$1: $2"* ]]; }
trap 'touch go' EXIT
weft run flow.yaml --cores 4 > summary 2>&1 & run=$!
await test -e held; await is frail.1 failed; await is next blocked
)" + script + "\ntouch go; wait $run || true");
  }
};

TEST_F(OneTask, AFailureCanBeReadAndRepeated) {
  const os::Captured run = sh("touch go; weft run flow.yaml --set 'word=a b'");
  EXPECT_THAT(run.output, HasSubstr("  $ echo $word $n; test -e ../mended\n  | a b 1\n"));
  EXPECT_EQ(out("weft logs --failed"), "==> frail.1 <==\na b 1");

  const Json shown = json("weft show frail --json");
  EXPECT_EQ(shown["command"], "echo $word $n; test -e ../mended");
  EXPECT_EQ(shown["variables"], Json({{"n", "1"}, {"word", "'a b'"}}));
  EXPECT_EQ(shown["attempts"][0]["cause"], "exit status 1");
  EXPECT_EQ(json("weft show next.out --json")["why"], "it needs frail.1, which failed");

  EXPECT_EQ(out("weft shell frail.1 -c 'basename $PWD'"), "work");
  EXPECT_EQ(sh("weft shell frail.1 -c run").code, 1);
  EXPECT_THAT(out("touch mended; echo run | weft shell frail.1"), HasSubstr("a b 1"));
}

TEST_F(OneTask, ARetryRunsItAndWhatItBlocked) {
  while_live("touch mended; weft retry frail; await is next succeeded");
  EXPECT_EQ(status()["state"], "succeeded");
  EXPECT_EQ(json("weft show frail.1 --json")["attempts"].size(), 2);
  EXPECT_THAT(out("weft run flow.yaml --resume 2>&1"), HasSubstr("nothing to do"));
}

TEST_F(OneTask, CancellingItLetsTheRestGoOn) {
  write("flow.yaml",
        read("flow.yaml") + "  other: {run: 'until [ -e go ]; do sleep 0.05; done', cores: 1}\n");
  out(R"(trap 'touch go' EXIT
         touch mended; weft run flow.yaml --cores 4 > summary 2>&1 &
         await test -e held; weft cancel --task hold
         await 'weft show last | grep -q blocked'; touch go; wait)");
  EXPECT_EQ(task("hold")["state"], "cancelled");
  EXPECT_EQ(task("other")["state"], "succeeded");
  EXPECT_EQ(task("next")["state"], "succeeded");
}

TEST_F(OneTask, CancellingTheLastTaskIsAnsweredThoughTheRunEnds) {
  write("flow.yaml", "tasks: {only: {run: touch held; sleep 100}}");
  EXPECT_THAT(
      out("weft run flow.yaml > summary 2>&1 & await test -e held; weft cancel --task only 2>&1; wait"),
      HasSubstr("cancelled only"));
  EXPECT_EQ(task("only")["state"], "cancelled");
}

TEST_F(OneTask, ARequestThatMakesNoSenseIsRefused) {
  const std::string said = while_live(R"(
for request in 'retry hold' 'retry next' 'retry hodl' 'cancel --task frail'; do weft $request 2>&1 && exit 1; done
weft show last)");
  EXPECT_THAT(said, AllOf(HasSubstr("hold is running"), HasSubstr("next is blocked"),
                          HasSubstr("did you mean 'hold'?"), HasSubstr("frail has already ended"),
                          HasSubstr("it waits for hold")));
  EXPECT_THAT(sh("weft retry frail").errors, HasSubstr("the run has ended"));
}

TEST_F(OneTask, FollowPrintsUntilTheTaskEnds) {
  while_live(
      "weft logs --follow hold > followed & follower=$!; await grep -q begun followed; touch go; wait "
      "$follower");
  EXPECT_EQ(read("followed"), "begun\nended\n");
}

TEST_F(OneTask, FollowWaitsForAMemberThatIsNotKnownYet) {
  write("flow.yaml",
        read("flow.yaml") + "  each: {foreach: {f: {glob: 'g?'}}, run: echo found $f, after: hold}\n");
  while_live(R"(weft logs -f each.go > followed & follower=$!
                weft show each > /dev/null; touch go; wait $follower)");
  EXPECT_EQ(read("followed"), "found go\n");
}

using Starting = Sandbox;

TEST_F(Starting, InitWritesAProjectThatRunsAndOverwritesNothing) {
  EXPECT_EQ(
      out("weft init study > said; cd study; weft run flow.yaml --set top=2 > said; wc -l < ranking.txt"),
      "2");
  EXPECT_THAT(sh("echo mine > samples.csv; weft init").errors, HasSubstr("samples.csv exists already"));
  EXPECT_EQ(read("samples.csv"), "mine\n");
  EXPECT_FALSE(exists("flow.yaml"));
  EXPECT_THAT(sh("weft init samples.csv").errors, HasSubstr("cannot make the folder"));
}

TEST_F(Starting, AWorkflowMayComeFromStandardInput) {
  write("text", "params: {a: 1}\ntasks: {t: {run: echo $a | tee -a ran}}");
  out("cat text | weft run - --set a=2; weft run - --resume --set a=2 < text");
  EXPECT_EQ(read("ran"), "2\n");
  EXPECT_EQ(out("weft logs t; weft shell t -c 'echo $a'"), "2\n2");
  EXPECT_THAT(sh("echo 'tasks: {a: {rn: x}}' | weft run -").errors, HasSubstr("stdin:1: unknown key 'rn'"));
}

TEST_F(Starting, BashCompletesTasksOutputsAndParameters) {
  write(
      "flow.yaml",
      "params: {genome: , gap: 1}\ntasks: {fit: {foreach: {i: 1..2}, run: touch \"f $i\", outputs: [f $i]}}");
  const auto offers_for = [&](const std::string& words) {
    return out("source " WEFT_SOURCE "/contrib/completion.bash; COMP_WORDS=(weft " + words +
               R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
               set +e; _weft weft "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")");
  };
  EXPECT_EQ(offers_for("run flow.yaml --target f"), R"(f\ 1 f\ 2 fit fit.1 fit.2)");
  EXPECT_EQ(offers_for("run flow.yaml --only ="), R"(f\ 1 f\ 2 fit fit.1 fit.2)");
  EXPECT_EQ(offers_for("run flow.yaml --set g"), "gap= genome=");
  out("weft run flow.yaml --set genome=x");
  EXPECT_EQ(offers_for("show fit."), "fit.1 fit.2");
  EXPECT_EQ(offers_for("logs -f fit."), "fit.1 fit.2");
}

}  // namespace
}  // namespace weft::test
