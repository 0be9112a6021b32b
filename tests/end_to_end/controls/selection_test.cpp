#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Choosing : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
tasks:
  ref: {run: echo ref >> ran; cat source > ref, inputs: [source], temp: [ref]}
  glob:
    foreach: {f: {glob: in/*}}
    run: echo glob.$f_stem >> ran; cat $f ref > glob/$f_stem
    inputs: [ref]
    outputs: [glob/$f_stem]
  row: {foreach: {table: rows.csv}, run: echo row.$s | tee -a ran row/$s, outputs: [row/$s]}
  sub: {workflow: sub.yaml, inputs: [row/x], outputs: [two.out]}
  all:
    inputs: {globs: glob/*, rows: row/*, two: two.out}
    outputs: [all.out]
    run: echo all >> ran; cat "${globs[@]}" "${rows[@]}" $two > all.out
  side: {run: echo side >> ran; cat ref > side.out, inputs: [ref], outputs: [side.out]}
)");
    write("sub.yaml", R"(
tasks:
  one: {run: echo one | tee -a ran; cat row/x > one.out, inputs: [row/x], outputs: [one.out]}
  two: {run: echo two >> ran; cat one.out > two.out, inputs: [one.out], outputs: [two.out]}
)");
    out(R"(mkdir in; echo a > in/a; echo b > in/b; echo 1 > source; printf 's\nx\ny\n' > rows.csv)");
  }

  /// Gives the tasks that ran, as `rerun_after` does.
  std::string run(const std::string& flags) const {
    return out(": > ran; weft run flow.yaml " + flags +
               " > summary 2> said || { cat said summary; false; }; sort ran | xargs");
  }
  void run_all() const { ASSERT_EQ(run(""), "all glob.a glob.b one ref row.x row.y side two"); }
};

TEST_F(Choosing, ATargetRunsWhatItNeedsAndAResumeTheRest) {
  EXPECT_EQ(run("--target glob.in/a"), "glob.a ref");
  EXPECT_EQ(run("--target sub/one"), "one row.x");
  EXPECT_EQ(run("--target 'row.*'"), "row.y");
  EXPECT_EQ(run("--resume"), "all glob.b side two");
  EXPECT_EQ(run("--resume"), "");
  EXPECT_FALSE(exists("ref"));
}

TEST_F(Choosing, ATargetMayBeAPath) {
  EXPECT_EQ(run("--target ./row/y --target \"$PWD/side.out\""), "ref row.y side");
  EXPECT_EQ(run("--target glob/b"), "glob.b");
  EXPECT_EQ(run("--target glob/"), "glob.a");
}

TEST_F(Choosing, ATargetThatIsTemporaryIsMadeAgainAndStays) {
  run_all();
  EXPECT_EQ(run("--target $PWD/ref"), "ref");
  EXPECT_TRUE(exists("ref"));
}

TEST_F(Choosing, WhatIsLeftOutKeepsItsFilesAndItsNeedToRun) {
  run_all();
  write("source", "2\n");
  EXPECT_EQ(run("--target side"), "ref side");
  EXPECT_EQ(out("weft clean --stale > said; cat glob/* all.out | wc -l"), "11");
  EXPECT_EQ(run("--resume"), "all glob.a glob.b");
  EXPECT_EQ(out("cat glob/* | xargs"), "a 2 b 2");
}

TEST_F(Choosing, RemakingATemporaryFileDoesNotRunItsReadersThatAreLeftOut) {
  write("flow.yaml", R"(
tasks:
  draw: {run: echo draw >> ran; date +%N > drawn, temp: [drawn]}
  use: {foreach: {i: 1..2}, run: echo use$i >> ran; cp drawn part$i, inputs: [drawn], outputs: [part$i]}
)");
  EXPECT_EQ(run(""), "draw use1 use2");
  EXPECT_EQ(run("--target use.1 --force use.1"), "draw use1");
  EXPECT_EQ(run("--resume"), "use2");
  EXPECT_EQ(read("part1"), read("part2"));
}

TEST_F(Choosing, ForceRunsWhatTheTaskReachesAndSaysWhy) {
  run_all();
  EXPECT_EQ(run("--force row.x"), "all one row.x two");
  EXPECT_EQ(task("row.x")["rerun_reason"], "it is forced");
  EXPECT_EQ(task("all")["rerun_reason"], "it depends on row.x, which is forced");
  EXPECT_EQ(run("--force sub/two"), "all two");
  EXPECT_EQ(run("--resume"), "");
}

TEST_F(Choosing, OnlyRunsJustTheTaskAndAResumeWhatThatChanged) {
  run_all();
  EXPECT_EQ(run("--only sub/one"), "one");
  EXPECT_EQ(run("--only all"), "all");
  EXPECT_EQ(run("--resume"), "");
  out("sed -i 's/cat row.x >/echo new >/' sub.yaml");
  EXPECT_EQ(run("--only sub/one"), "one");
  EXPECT_EQ(run("--resume"), "all two");
}

TEST_F(Choosing, OnlyIsRefusedForATaskWhoseInputIsGone) {
  run_all();
  const os::Captured refused = sh("weft run flow.yaml --only side");
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.errors, AllOf(HasSubstr("side needs 'ref'"), HasSubstr("--target side --force side")));
  EXPECT_EQ(run("--resume"), "");
  EXPECT_EQ(run("--target side --force side"), "ref side");
}

TEST_F(Choosing, OnlyIsRefusedForAHandlerWithoutItsTask) {
  write("flow.yaml",
        "tasks: {a: {run: 'false'}, mend: {after_failed: a, recovers: true, run: echo mend >> ran}}");
  EXPECT_THAT(sh("weft run flow.yaml --only mend").errors, HasSubstr("mend runs only if a fails"));
  EXPECT_EQ(run("--only mend --only a"), "mend");
}

TEST_F(Choosing, OnlyListsNoInputThatWasNeverWritten) {
  write("flow.yaml", R"(
tasks:
  w: {foreach: {i: 1..2}, run: touch $i.out, outputs: [$i.out]}
  match: {inputs: ['*.out'], run: cat $WEFT_INPUTS >> ran}
  any: {after: w, join: any, inputs: ['{1,2}.out'], run: cat $WEFT_INPUTS >> ran}
)");
  run("--only w.1");
  EXPECT_EQ(run("--only match --only any"), "1.out 1.out");
}

TEST_F(Choosing, ANameThatMatchesNothingIsAMistake) {
  EXPECT_THAT(sh("weft run flow.yaml --target sid").errors, HasSubstr("did you mean 'side'?"));
  EXPECT_THAT(sh("weft run flow.yaml --target one.out").errors, HasSubstr("as in sub/TASK"));
  EXPECT_FALSE(exists("ran"));

  // The glob's members are known only during the run.
  const os::Captured late = sh("weft run flow.yaml --target glob.in/c 2>&1");
  EXPECT_EQ(late.code, 1);
  EXPECT_THAT(late.output, HasSubstr("'glob.in/c' names no task"));
  EXPECT_EQ(run("--resume"), "all glob.a glob.b one row.x row.y side two");
}

TEST_F(Choosing, AGlobWhoseMembersReadATemporaryFileSeesNewAndDroppedFiles) {
  run_all();
  EXPECT_EQ(rerun_after("echo c > in/c"), "all glob.c ref");
  EXPECT_EQ(rerun_after("rm in/a"), "all");
  EXPECT_EQ(out("xargs < all.out"), "b 1 c 1 row.x row.y row.x");
}

TEST_F(Choosing, ADryRunSaysWhatWouldRunAndWritesNothing) {
  const auto dry_run = [&](const std::string& flags) {
    const std::string list = "find . -printf '%p %T@ %s\\n' | sort";
    const std::string before = out(list);
    std::string said = out("weft run flow.yaml -n " + flags + " | tr -s ' '");
    EXPECT_EQ(out(list), before);
    return said;
  };
  EXPECT_THAT(dry_run(""), HasSubstr("9 tasks would run"));
  EXPECT_THAT(dry_run("--target glob/a"), AllOf(HasSubstr("glob.in/a"), Not(HasSubstr("glob.in/b"))));
  run_all();
  EXPECT_THAT(dry_run("--resume"), HasSubstr("nothing would run"));
  out("touch in/a; echo 2 > source");
  EXPECT_THAT(dry_run("--resume"), AllOf(HasSubstr("its input 'source' changed"), Not(HasSubstr("row.x"))));
}

TEST_F(Choosing, ATaskThatWasLeftOutIsShownFromTheRunThatRanIt) {
  run_all();
  const std::string first = json("weft show all --json")["run"];
  EXPECT_EQ(run("--only row.y"), "row.y");
  EXPECT_EQ(run("--only row.y"), "row.y");
  for (const std::string name : {"all", "row.x", "sub/one", "glob.in/a", "glob/a"})
    EXPECT_EQ(json("weft show --json " + name)["run"], first) << name;
  EXPECT_NE(json("weft show --json row.y")["run"], first);
  EXPECT_THAT(sh("weft show all").errors, HasSubstr("all was left out; this is from the run in"));
  EXPECT_EQ(out("weft logs sub/one; weft logs -f row.x"), "one\nrow.x");
  EXPECT_EQ(out("weft logs row"), "==> row.x <==\nrow.x\n==> row.y <==\nrow.y");
  EXPECT_EQ(out("weft shell all -c 'echo ${globs[@]}'"), "glob/a glob/b");
  EXPECT_THAT(sh("weft show nothing").errors, HasSubstr("unknown task 'nothing'"));
}

TEST_F(Choosing, ATaskOfALoopIsNamedWithItsIteration) {
  write("flow.yaml",
        "tasks: {loop: {workflow: body.yaml, repeat: {until: 'test $WEFT_ITERATION = 2', max: 3}}}");
  write("body.yaml", "tasks: {a: {run: echo a$WEFT_ITERATION >> ran}}");
  EXPECT_EQ(run(""), "a1 a2");
  EXPECT_EQ(sh("weft run flow.yaml --force loop/a").code, 2);
  EXPECT_EQ(run("--force loop/2/a"), "a1 a2");
  EXPECT_EQ(run("--force loop"), "a1 a2");
}

TEST_F(Choosing, OneTaskOfAFailedRunGetsARunOfItsOwn) {
  write("flow.yaml", R"(
tasks:
  a: {run: echo a >> ran; test -e mended}
  b: {foreach: {f: {glob: in/a*}}, run: echo b}
  c: {run: echo c}
)");
  EXPECT_EQ(sh("weft run flow.yaml --run-dir first").code, 1);
  write("mended", "");
  EXPECT_EQ(run("--only a"), "a");
  EXPECT_EQ(json("weft status first --json || true")["state"], "failed");
  EXPECT_EQ(out("weft logs b.in/a"), "b");
  EXPECT_EQ(run("--resume"), "");

  EXPECT_EQ(run("--only a --run-dir first"), "a");
  EXPECT_EQ(out("weft logs first c"), "c");
  EXPECT_EQ(json("weft show first c --json")["why"], "--target or --only left it out");
}

TEST_F(Choosing, ATaskThatHasNeverRunSaysThatItWasLeftOut) {
  EXPECT_EQ(run("--target glob/a"), "glob.a ref");
  EXPECT_EQ(json("weft show side --json")["why"], "--target or --only left it out");
  EXPECT_THAT(sh("weft logs glob.in/b").errors, HasSubstr("left it out"));
  EXPECT_THAT(out("weft status --all"), Not(HasSubstr("RUN AGAIN")));
}

}  // namespace
}  // namespace weft::test
