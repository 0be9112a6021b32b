#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Inputs : public Sandbox {
 protected:
  /// Runs a sweep over a and b, and then drops b.
  void drop_a_sample() const {
    write("flow.yaml", R"(
tasks:
  call: {foreach: {s: [a, b]}, run: echo $s > calls/$s, outputs: [calls/$s]}
  merge: {run: cat calls/* > merged, inputs: [calls/*], outputs: [merged]}
)");
    out("weft run flow.yaml; sed -i 's/a, b/a/' flow.yaml");
  }
};

TEST_F(Inputs, ADroppedTasksOutputIsRefusedAtThePromptUntilItIsCleaned) {
  drop_a_sample();
  for (const std::string flag : {"", "--resume"}) {
    const os::Captured refused = sh("weft run flow.yaml " + flag);
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.errors,
                AllOf(HasSubstr("'calls/b'"), HasSubstr("weft clean --stale"), HasSubstr("weft accept")));
  }
  EXPECT_EQ(out("weft clean --stale --dry-run; cat calls/b"), "calls/b\nwould move 1 stale file\nb");
  EXPECT_EQ(
      out("weft clean --stale >&2; weft run flow.yaml --resume >&2; cat merged .weft/kept/stale/*/calls/b"),
      "a\nb");
  EXPECT_EQ(out("sed -i 's/\\[a]/[a, b]/' flow.yaml; weft run flow.yaml --resume >&2; cat merged"), "a\nb");
}

TEST_F(Inputs, AMemberThatACopyOfTheWorkflowDropsIsStaleForTheCopyAlone) {
  drop_a_sample();
  out("cp flow.yaml v2.yaml; sed -i 's/\\[a]/[a, b]/' flow.yaml");
  EXPECT_THAT(sh("weft run v2.yaml").errors,
              AllOf(HasSubstr("'calls/b'"), HasSubstr("weft clean --stale v2.yaml")));
  EXPECT_EQ(out("weft clean --stale"), "moved 0 stale files");
  EXPECT_EQ(out("weft clean --stale v2.yaml >&2; weft run v2.yaml >&2; cat merged"), "a");
}

TEST_F(Inputs, AStepThatACopyOfTheWorkflowDropsIsStaleOnlyAmongTheCopysOutputs) {
  write("flow.yaml", R"(
tasks:
  a: {run: echo a > calls/a, outputs: [calls/a]}
  dropped: {run: echo b > calls/b, outputs: [calls/b]}
  dropped-index: {run: echo i > index/i, outputs: [index/i]}
  merge: {run: cat calls/* index/* > merged, inputs: [calls/*, index/*], outputs: [merged]}
)");
  out("weft run flow.yaml; grep -v dropped flow.yaml > v2.yaml");
  EXPECT_THAT(sh("weft run v2.yaml --resume").errors, HasSubstr("it would read 'calls/b', left"));
  EXPECT_EQ(out("weft clean --stale"), "moved 0 stale files");
  EXPECT_EQ(out("weft clean --stale v2.yaml >&2; weft run v2.yaml --resume >&2; cat merged"), "a\ni");
}

TEST_F(Inputs, AnAcceptedFileIsTheUsersOwn) {
  drop_a_sample();
  EXPECT_EQ(out("weft accept calls/b >&2; weft clean --stale >&2; weft run flow.yaml >&2; cat merged"),
            "a\nb");
  EXPECT_THAT(sh("weft accept typo").errors, HasSubstr("'typo' does not exist"));
}

TEST_F(Inputs, ASkippedTasksOldOutputFailsItsReader) {
  write("flow.yaml", R"(
tasks:
  call: {foreach: {s: [a, b]}, when: test $s != "$SKIP", run: echo $s > calls/$s, outputs: [calls/$s]}
  merge: {run: cat calls/* > merged, inputs: [calls/*], outputs: [merged]}
)");
  out("weft run flow.yaml");
  EXPECT_THAT(sh("SKIP=b weft run flow.yaml").output, HasSubstr("it would read 'calls/b'"));
  EXPECT_EQ(out("weft clean --stale >&2; SKIP=b weft run flow.yaml --resume >&2; cat merged"), "a");
}

TEST_F(Inputs, AResultMadeFromADroppedPartOfASubWorkflowIsNotReused) {
  write("sub.yaml", "tasks: {t: {foreach: {s: [a, b]}, run: echo $s > out/$s, outputs: [out/$s]}}");
  write("flow.yaml",
        "tasks: {sub: {workflow: sub.yaml, outputs: [out]}, merge: {run: cat out/* > merged, inputs: [out], "
        "outputs: [merged]}}");
  EXPECT_THAT(sh("weft run flow.yaml; sed -i 's/a, b/a/' sub.yaml; weft run flow.yaml --resume").errors,
              HasSubstr("it would read 'out/b'"));
}

TEST_F(Inputs, OneThatNothingWroteFailsItsReader) {
  write("in/a", "");
  write("flow.yaml", R"(
tasks:
  each: {foreach: {f: {glob: in/*}}, run: touch out/$f_name, outputs: [out/$f_name]}
  read: {run: touch ran, inputs: [out/b]}
)");
  EXPECT_NE(sh("weft run flow.yaml").code, 0);
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Inputs, OneFileUnderTwoNamesIsOneFile) {
  write("flow.yaml", R"(
tasks:
  read: {run: cp alias/data copy, inputs: [alias/data], outputs: [copy]}
  make: {run: sleep 0.2; echo new > real/data, outputs: [real/data]}
)");
  EXPECT_EQ(
      out("mkdir real; ln -s real alias; echo old > real/data; weft run flow.yaml --cores 2 >&2; cat copy"),
      "new");
}

}  // namespace
}  // namespace weft::test
