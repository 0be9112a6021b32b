#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Growth : public Sandbox {
 protected:
  /// Returns the exit status, followed by each task's state.
  std::string run(const std::string& flags = "") const {
    return out("code=0; weft run flow.yaml --cores 2 " + flags + R"( >&2 || code=$?
               echo $code $(weft status --json | jq -r '.tasks[] | .name + ":" + .state'))");
  }

  void write_reader_of_sub_workflow() const {
    write("flow.yaml",
          "tasks: {sub: {workflow: sub.yaml, outputs: [result]}, next: {run: cat result, inputs: [result]}}");
  }
};

TEST_F(Growth, ASubWorkflowThatATaskWroteTakesItsPlace) {
  write("template", R"(
tasks:
  part: {foreach: {i: 1..2}, run: echo $i$flavour$(cat $WEFT_LOCAL/seed) > $i.txt, inputs: [$WEFT_LOCAL/seed], outputs: [$i.txt]}
  sum: {run: cat *.txt > $WEFT_LOCAL/sum, inputs: ["*.txt"], outputs: [$WEFT_LOCAL/sum]}
)");
  write("flow.yaml", R"(
tasks:
  plan: {run: cp template gen/sub.yaml; echo ! > $WEFT_LOCAL/seed, outputs: [gen/sub.yaml, $WEFT_LOCAL/seed]}
  sub: {workflow: gen/sub.yaml, env: {flavour: x}, inputs: [$WEFT_LOCAL/seed], outputs: [$WEFT_LOCAL/sum]}
  last: {run: cp $WEFT_LOCAL/sum ., inputs: [$WEFT_LOCAL/sum]}
)");
  EXPECT_EQ(run("--agents 3"),
            "0 plan:succeeded last:succeeded sub/part.1:succeeded sub/part.2:succeeded sub/sum:succeeded "
            "sub:succeeded");
  EXPECT_EQ(out("cat sum gen/1.txt | xargs"), "1x! 2x! 1x!");
  EXPECT_EQ(out("rm -r gen; weft plan flow.yaml --json | jq '.tasks | length'"), "6");
}

TEST_F(Growth, ASubWorkflowSucceedsIfItRecovers) {
  write_reader_of_sub_workflow();
  write("sub.yaml",
        "tasks: {a: {run: 'false', outputs: [result]}, b: {after_failed: a, recovers: true, run: touch "
        "result, outputs: [result]}}");
  EXPECT_EQ(run(), "0 next:succeeded sub/a:failed sub/b:succeeded sub:succeeded");
}

TEST_F(Growth, ASubWorkflowIsSkippedWithTheWriterOfItsOutput) {
  write_reader_of_sub_workflow();
  write("sub.yaml", "tasks: {a: {run: x, when: 'false', outputs: [result]}}");
  EXPECT_EQ(run(), "0 next:skipped sub/a:skipped sub:skipped");
}

TEST_F(Growth, AMistakeInASubWorkflowFailsOnlyItsTask) {
  write("flow.yaml",
        "tasks: {sub: {workflow: sub.yaml}, next: {run: 'true', after: sub}, other: {run: touch x, outputs: "
        "[x]}}");
  const auto cause_for = [&](const std::string& text) {
    write("sub.yaml", text);
    EXPECT_EQ(run(), "1 sub:failed next:blocked other:succeeded");
    return task("sub")["cause"].get<std::string>();
  };
  EXPECT_THAT(cause_for("tasks:\n  a:\n    rnu: x"), HasSubstr("sub.yaml:3: unknown key 'rnu'"));
  EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("warning: sub.yaml:3: unknown key"));
  EXPECT_THAT(cause_for("tasks:\n  a: {run: x, cores: 99}"),
              HasSubstr("sub.yaml:2: task 'sub/a' needs 99 cores"));
  EXPECT_THAT(cause_for("tasks:\n  a: {run: x, outputs: [x]}"), HasSubstr("sub.yaml:2: 'x' has two writers"));
  EXPECT_THAT(cause_for("tasks:\n  a: {run: x, inputs: [x]}"), HasSubstr("which 'sub' does not wait for"));

  write("sub.yaml", "tasks:\n  again: {workflow: sub.yaml}");
  EXPECT_THAT(sh("weft run flow.yaml").output, HasSubstr("past the limit of 16 nested sub-workflows"));
  EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("sub.yaml:2: this loop has no bound"));
}

TEST_F(Growth, AResumeExpandsTheWorkflowAgain) {
  write("sub.yaml", "tasks: {a: {run: echo a >> ran}, b: {run: test -e mended; echo b >> ran, after: a}}");
  write("flow.yaml", R"(
tasks:
  make: {run: touch 1.in}
  sub: {workflow: sub.yaml, after: make}
  each: {foreach: {f: {glob: "*.in"}}, run: test -e mended; echo $f >> ran, after: make}
)");
  EXPECT_THAT(run(),
              AllOf(HasSubstr("sub/a:succeeded sub/b:failed sub:failed"), HasSubstr("each.1.in:failed")));
  EXPECT_EQ(rerun_after("touch mended 2.in"), "1.in 2.in b");
  EXPECT_EQ(rerun_after("touch 3.in; sed -i 's/}}$/}, c: {run: echo c >> ran}}/' sub.yaml"), "3.in c");
}

TEST_F(Growth, ALoopReadsItsSubWorkflowAnewForEachIteration) {
  write("sub.yaml", R"(
tasks:
  work: {run: echo $WEFT_ITERATION first > $WEFT_LOCAL/r; sed -i s/first/later/ sub.yaml, outputs: [$WEFT_LOCAL/r]}
  note: {run: cat $WEFT_LOCAL/r >> ran, inputs: [$WEFT_LOCAL/r]}
)");
  write("flow.yaml", R"(
tasks:
  loop: {workflow: sub.yaml, outputs: [$WEFT_LOCAL/r], repeat: {until: grep -q 3 $WEFT_LOCAL/r, max: 5}}
  last: {run: cat $WEFT_LOCAL/r >> ran, inputs: [$WEFT_LOCAL/r]}
)");
  EXPECT_THAT(run("--agents 2"), AllOf(HasSubstr("0 last:succeeded loop/1/work:succeeded"),
                                       HasSubstr("loop/3/note:succeeded loop:succeeded")));
  EXPECT_EQ(out("xargs < ran"), "1 first 2 later 3 later 3 later");
  EXPECT_THAT(sh("sed -i 's/max: 5/max: 2/' flow.yaml; weft run flow.yaml").output,
              HasSubstr("its loop reached max: 2"));
}

/// Each iteration has chained globs, one that is empty, a loop, a branch not taken and a node-local output.
class NestedLoop : public Growth {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
tasks:
  seed: {run: echo 1 > seed, outputs: [seed]}
  loop:
    workflow: body.yaml
    inputs: [seed]
    outputs: [$WEFT_LOCAL/sum]
    repeat: {until: 'test $WEFT_ITERATION = 4', max: 4}
  last: {run: cp $WEFT_LOCAL/sum sum, inputs: [$WEFT_LOCAL/sum], outputs: [sum]}
)");
    write("body.yaml", R"(
tasks:
  split:
    run: test ! -e stop$WEFT_ITERATION; echo split$WEFT_ITERATION >> ran; mkdir -p in; seq 2 | split -l1 - in/
    inputs: [seed]
    outputs: [in]
  copy: {foreach: {f: {glob: in/*}}, run: cp $f copy/$f_stem, outputs: [copy/$f_stem]}
  twice: {foreach: {f: {glob: in/*}}, run: cat copy/$f_stem seed > twice/$f_stem, inputs: [copy/$f_stem, seed], outputs: [twice/$f_stem]}
  none: {foreach: {f: {glob: in/*.no}}, run: 'false'}
  never: {workflow: inner.yaml, when: 'false'}
  inner: {workflow: inner.yaml, inputs: [setting$WEFT_ITERATION], repeat: {until: 'test $WEFT_ITERATION = 2', max: 2}}
  gather: {workflow: gather.yaml, inputs: [twice/*], outputs: [$WEFT_LOCAL/sum]}
)");
    write("inner.yaml", "tasks: {a: {run: 'true'}}");
    write("gather.yaml",
          "tasks: {a: {run: echo $WEFT_ITERATION $(cat twice/*) > $WEFT_LOCAL/sum, outputs: "
          "[$WEFT_LOCAL/sum]}}");
    out("touch setting{1..4}");
  }
};

TEST_F(NestedLoop, AResumeGoesOnFromTheIterationThatFailed) {
  EXPECT_EQ(out("touch stop4; weft run flow.yaml >&2 || xargs < ran"), "split1 split2 split3");
  EXPECT_EQ(rerun_after("rm stop4"), "split4");
  EXPECT_EQ(read("sum"), "4 1 1 2 1\n");
  EXPECT_EQ(rerun_after("true"), "");
  EXPECT_EQ(task("loop/2/twice.in/ab")["state"], "succeeded");
  EXPECT_EQ(task("loop/3/inner/2/a")["state"], "succeeded");
}

TEST_F(NestedLoop, AChangeInAnEarlyIterationStartsItOver) {
  EXPECT_EQ(rerun_after("true"), "split1 split2 split3 split4");
  EXPECT_EQ(rerun_after("echo new > setting2"), "split1 split2 split3 split4");
  EXPECT_EQ(rerun_after("true"), "");
}

TEST_F(Growth, EachMatchOfAGlobGoesDownItsOwnChain) {
  write("flow.yaml", R"yaml(
tasks:
  split: {run: "mkdir $WEFT_LOCAL/in; cd $WEFT_LOCAL/in; echo 1 > 'a b.txt'; echo 2 > '$(x).txt'", outputs: [$WEFT_LOCAL/in]}
  pre:
    foreach: &parts {f: {glob: $WEFT_LOCAL/in/*.txt}}
    run: until [ "$f_stem" = 'a b' -o -e passed ]; do sleep 0.05; done; cp "$WEFT_LOCAL/$f" "$WEFT_LOCAL/$f_stem.pre"
    outputs: [$WEFT_LOCAL/$f_stem.pre]
    timeout: 60s
  post:
    foreach: *parts
    run: touch passed; echo "$f_name $(cat "$WEFT_LOCAL/$f_stem.pre")" > "$WEFT_LOCAL/$f_stem.post"
    inputs: [$WEFT_LOCAL/$f_stem.pre]
    outputs: [$WEFT_LOCAL/$f_stem.post]
  gather: {run: LC_ALL=C sort $WEFT_LOCAL/*.post > all, inputs: [$WEFT_LOCAL/*.post]}
  none: {foreach: {f: {glob: "*.absent"}}, run: x}
  after_none: {after: none, run: x}
)yaml");
  EXPECT_THAT(
      run("--agents 2"),
      HasSubstr(
          "0 split:succeeded gather:succeeded none:skipped after_none:skipped pre.in/$(x).txt:succeeded"));
  EXPECT_EQ(read("all"), "$(x).txt 2\na b.txt 1\n");
}

TEST_F(Growth, ATableThatATaskWritesGivesEachRowASubWorkflowInItsOwnFolder) {
  write("point.yaml",
        "tasks: {a: {run: mkdir ../busy; echo $dose > in, outputs: [in]}, b: {run: cp in out; rmdir ../busy, "
        "inputs: [in], outputs: [out]}}");
  write("flow.yaml", R"(
tasks:
  design: {run: "printf 'id;dose\\r\\n01;1,5\\r\\n02;1e3\\r\\n03;no\\r\\n' > t.csv", outputs: [t.csv]}
  point: {foreach: {table: t.csv}, workflow: point.yaml, dir: p/$id, outputs: [p/$id/out], max_parallel: 1}
  gather: {run: cat p/*/out > all, inputs: [p/*/out]}
)");
  EXPECT_THAT(run(), AllOf(HasSubstr("0 design"), HasSubstr("point.02/b:succeeded point.02:succeeded")));
  EXPECT_EQ(read("all"), "1,5\n1e3\nno\n");
}

TEST_F(Growth, TwoChainedSweepsOverOneGlobMayBeTheWholeWorkflow) {
  write("data/a", "");
  write("flow.yaml", R"(
tasks:
  pre: {foreach: {f: {glob: data/*}}, run: echo pre >> ran}
  post: {foreach: {f: {glob: data/*}}, run: echo post >> ran, after: pre.$f}
)");
  EXPECT_EQ(out("weft run flow.yaml >&2; xargs < ran"), "pre post");
}

}  // namespace
}  // namespace weft::test
