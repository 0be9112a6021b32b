#include <gmock/gmock.h>

#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

/// The tasks start on line 3.
std::string verdict_on(const std::string& tasks) {
  return error_from([&] { workflow_from("defaults: {run: x}\ntasks:" + tasks); });
}

TEST(Verification, FindsATaskThatCanNeverRun) {
  EXPECT_THAT(verdict_on("\n a: {}\n b: {after: a, after_failed: a}"),
              HasSubstr("flow.yaml:4: 'b' can never run: it needs 'a' both"));
  EXPECT_THAT(verdict_on("\n a: {}\n m: {after: a}\n b: {after: m, after_failed: a}\n c: {after: b}"),
              ::testing::AllOf(HasSubstr(":5: 'b' can never run"), ::testing::Not(HasSubstr("'c'"))));
  EXPECT_THAT(verdict_on("\n a: {outputs: [x]}\n b: {inputs: [x], after_failed: a}"),
              HasSubstr("'b' can never run"));
}

TEST(Verification, FindsAJoinThatCanNeverBeMet) {
  const std::string branches =
      "\n a: {}\n good: {after: a, outputs: [g]}\n bad: {after_failed: a, outputs: [b]}";
  EXPECT_THAT(verdict_on(branches + "\n j: {after: [good, bad], join: all}"),
              HasSubstr(":6: 'j' has a join that can never be met"));
  EXPECT_THAT(verdict_on(branches + "\n j: {inputs: [g, b]}"), HasSubstr("'j' can never run"));
  EXPECT_THAT(verdict_on(branches + "\n j: {after: [a, good], join: any, inputs: [b]}"),
              HasSubstr("none of its 'after' can succeed"));
  EXPECT_THAT(verdict_on("\n j: {join: any}"), HasSubstr(":3: this join can never be met"));
  EXPECT_EQ(verdict_on(branches + "\n j: {after: [good, bad], join: any}"), "no error");
}

TEST(Verification, FindsALoopWithNoBound) {
  EXPECT_THAT(verdict_on("\n a: {repeat: {until: x}}"), HasSubstr(":3: this loop has no bound"));
  EXPECT_THAT(verdict_on("\n a: {repeat: {until: x, max: 0}}"), HasSubstr(":3: max:"));
}

TEST(Verification, FindsALocalFileReadOnABranchWhereNothingWritesIt) {
  const std::string writer = "\n a: {when: p, outputs: [$WEFT_LOCAL/x]}\n b: {when: q}";
  for (const char* keys : {"after: [a, b]", "after: [a, b], join: any", "after_ended: a", "after_failed: a"})
    EXPECT_THAT(verdict_on(writer + "\n r: {inputs: [$WEFT_LOCAL/x], " + keys + "}"),
                HasSubstr(":5: 'r' reads '$WEFT_LOCAL/x' on a branch where nothing writes it"))
        << keys;
  EXPECT_THAT(verdict_on(writer + "\n r: {inputs: [$WEFT_LOCAL/x]}\n h: {after_failed: a, recovers: true}"),
              HasSubstr("when 'h' makes up for 'a'"));
  EXPECT_EQ(verdict_on(writer + "\n r: {inputs: [$WEFT_LOCAL/x]}"), "no error");
  EXPECT_EQ(verdict_on(writer + "\n r: {inputs: [$WEFT_LOCAL/*], after: [a, b], join: any}"), "no error");
}

TEST(Verification, OnlyDifferentBranchesMayWriteOneFile) {
  EXPECT_EQ(verdict_on("\n a: {when: p}\n c: {after: a, outputs: [x]}\n b: {when: q, outputs: [x]}"),
            "no error");
  EXPECT_THAT(verdict_on("\n a: {when: p, outputs: [x]}\n b: {outputs: [x]}"),
              HasSubstr(":4: 'x' has two writers"));
  EXPECT_THAT(verdict_on("\n a: {when: p, outputs: [x]}\n b: {when: q, after: a, outputs: [x]}"),
              HasSubstr("two writers"));
}

}  // namespace
}  // namespace weft::test
