#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Params : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
resume: true
params: {text: hi, samples: [a, b], last: 1, folder: results, memory: 100M, unused: 0}
tasks:
  say: {run: 'echo say >> ran; printf %s "$text" > said.txt', outputs: [said.txt]}
  script: {run: echo script >> ran; bash script.sh}
  each: {foreach: {s: $samples}, run: echo each.$s >> ran; touch "$made", outputs: {made: $folder/$s}}
  range: {foreach: {i: 1..$last}, run: echo range.$i >> ran, memory: $memory}
)");
    write("script.sh", "printf %s \"$text\" > scripted.txt\n");
  }

  std::string run(const std::string& flags) const {
    return out(": > ran; weft run flow.yaml " + flags +
               " > summary 2> said || { cat said summary; false; }; sort ran | xargs");
  }
  std::string refusal(const std::string& flags) const {
    const os::Captured refused = sh("weft run flow.yaml " + flags);
    EXPECT_EQ(refused.code, 2) << flags;
    return refused.errors;
  }
};

TEST_F(Params, AChangeRerunsOnlyTheTasksThatUseIt) {
  EXPECT_EQ(run(""), "each.a each.b range.1 say script");
  EXPECT_EQ(run("--set unused=1 --set text=hi --set memory=200M"), "");
  EXPECT_EQ(run("--set samples=a,b,c --set last=2"), "each.c range.2");
  EXPECT_EQ(run("--set folder=other"), "each.a each.b");
  EXPECT_EQ(run("--set folder=other --set text=ho"), "say script");
  EXPECT_EQ(task("say")["rerun_reason"], "the parameter text changed");
}

TEST_F(Params, AValueStaysText) {
  const std::string text = "a \"b' $(touch harm) `touch harm` $HOME ${last} * {a,b} =\nline\\n";
  write("value", text);
  run(R"sh(--set "text=$(cat value)" --set 'folder=$(touch harm) {a,b} *')sh");
  EXPECT_EQ(read("said.txt"), text);
  EXPECT_EQ(read("scripted.txt"), text);
  EXPECT_EQ(status()["params"]["text"], text);
  EXPECT_EQ(out("weft shell say -c 'printf %s \"$text\"'"), text);
  EXPECT_TRUE(exists("$(touch harm) {a,b} */a"));
  EXPECT_FALSE(exists("harm"));
}

TEST_F(Params, TheyReachResourcesAndAreRecorded) {
  run("--set memory=64M");
  EXPECT_THAT(out("weft show range.1"), HasSubstr("64M"));
  EXPECT_EQ(status()["params"]["memory"], "64M");
  EXPECT_EQ(status()["params"]["samples"], "a b");
}

TEST_F(Params, SetOverridesAFileAndALaterFileAnEarlier) {
  write("first.yaml", "\xEF\xBB\xBFtext: first\r\nsamples: [x]\r\nunused: 0.10\r\n");
  write("second.json", R"({"text": "second", "last": 3})");
  EXPECT_EQ(run("--set last=2 --params first.yaml --params second.json"),
            "each.x range.1 range.2 say script");
  EXPECT_EQ(read("said.txt"), "second");
  EXPECT_EQ(status()["params"]["unused"], "0.10");
}

TEST_F(Params, MistakesAreRefusedBeforeAnythingRuns) {
  EXPECT_THAT(refusal("--set txet=1"), HasSubstr("no parameter 'txet'; did you mean 'text'?"));
  EXPECT_THAT(refusal("--set text"), HasSubstr("is not NAME=VALUE"));
  EXPECT_THAT(refusal("--set samples="), HasSubstr("$samples is empty"));
  EXPECT_THAT(refusal("-n --set folder="), HasSubstr("would start at /, as the parameter folder is empty"));
  write("null.json", R"({"text": null})");
  EXPECT_THAT(refusal("--params null.json"), HasSubstr("null.json:1: 'text' has no value"));
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Params, OneWithNoDefaultMustBeSet) {
  write("flow.yaml", "params: {genome: null}\ntasks: {a: {run: echo $genome > ran}}");
  EXPECT_THAT(refusal(""), HasSubstr("give it with --set genome=VALUE"));
  EXPECT_EQ(run("--set genome=null"), "null");
}

TEST_F(Params, TheyReachSubWorkflowsAndSweepsThatAreReadDuringTheRun) {
  write("flow.yaml", R"(
resume: true
params: {a: 1, b: 1}
tasks:
  sub: {workflow: sub.yaml}
  each: {foreach: {f: {glob: "*.sh"}}, run: echo each$b >> ran}
)");
  write("sub.yaml",
        "params: {c: 5}\ntasks: {uses: {run: echo uses$a$c >> ran}, not: {run: echo not >> ran}}");
  EXPECT_EQ(run(""), "each1 not uses15");
  EXPECT_EQ(run("--set a=2"), "uses25");
  EXPECT_EQ(run("--set a=2 --set b=2"), "each2");
}

}  // namespace
}  // namespace weft::test
