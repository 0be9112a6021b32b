#include <gmock/gmock.h>

#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

std::vector<std::string> names_in(const Workflow& workflow) {
  std::vector<std::string> names;
  for (const Task& task : workflow.tasks) names.push_back(task.name);
  return names;
}

std::vector<std::string> parents_in(const Workflow& workflow, std::string_view task) {
  std::vector<std::string> names;
  for (const Edge& edge : workflow.graph.parents(task_named(workflow, task))) {
    names.push_back(workflow.tasks[edge.parent].name);
  }
  return names;
}

TEST(WorkflowYaml, ATaskIsReadOverTheDefaults) {
  const Workflow workflow = workflow_from(R"(
defaults: {retries: 2, cores: 4, env: {A: 1, B: 2}}
tasks:
  a: {run: x, cores: 1, memory: 2G, timeout: 1h, estimate: 40, env: {B: 3}}
)");
  const Step& step = workflow.step_of(TaskId{0});
  EXPECT_EQ(workflow.name, "flow");
  EXPECT_EQ(step.retries, 2);
  EXPECT_EQ(step.needs, (Resources{1, Bytes::mebibytes(2048)}));
  EXPECT_EQ(step.timeout, Seconds(3600));
  EXPECT_EQ(step.estimate.at_unit_speed, Seconds(40));
  EXPECT_THAT(step.env, ElementsAre(Pair("A", "1"), Pair("B", "3")));
}

TEST(WorkflowYaml, ASweepIsTheProductOfItsVariables) {
  const Workflow workflow = workflow_from("tasks: {t: {run: x, foreach: {v: [1.0, no], i: 09..10}}}");
  EXPECT_THAT(names_in(workflow), ElementsAre("t.1.0.09", "t.1.0.10", "t.no.09", "t.no.10"));
  EXPECT_THAT(workflow.tasks[TaskId{2}].variables, ElementsAre(Pair("v", "no"), Pair("i", "09")));
}

TEST(WorkflowYaml, AfterNamesASweepAMemberOrTheMatchingMember) {
  const Workflow workflow = workflow_from(R"(
tasks:
  all: {run: x, after: a}
  a: {run: x, foreach: {i: 1..2}}
  one: {run: x, after: [a.2, a.2]}
  b: {run: x, foreach: {i: 1..2}, after: [a.$i]}
)");
  EXPECT_THAT(parents_in(workflow, "all"), ElementsAre("a.1", "a.2"));
  EXPECT_THAT(parents_in(workflow, "one"), ElementsAre("a.2"));
  EXPECT_THAT(parents_in(workflow, "b.1"), ElementsAre("a.1"));
  EXPECT_EQ(workflow.graph.dependency_count(), 5);
}

TEST(WorkflowYaml, ADefaultAfterPassesOverTheTaskItNames) {
  const Workflow workflow = workflow_from("defaults: {after: setup, run: x}\ntasks: {setup: {}, a: {}}");
  EXPECT_THAT(parents_in(workflow, "a"), ElementsAre("setup"));
}

TEST(WorkflowYaml, ReadingAnOutputWaitsForItsWriterHoweverThePathIsSpelled) {
  for (const std::string input :
       {"out/a.txt", "./out//a.txt", "/study/out/a.txt", "../study/out/a.txt", "out/*.txt", "out/?.tx[t]",
        "./*/a.txt", "out", "out/", "tree/leaf", "tr*/leaf", "ou[t]", "$SCRATCH/big"}) {
    const Workflow workflow = workflow_from(
        "tasks:\n  w: {run: x, outputs: [out/a.txt, tree/, /scratch/me/big]}\n"
        "  other: {run: x, outputs: [outer.txt]}\n  r: {run: x, inputs: ['" +
        input + "']}");
    EXPECT_THAT(parents_in(workflow, "r"), ElementsAre("w")) << input;
  }
}

TEST(WorkflowYaml, AWildcardInAValueIsText) {
  const Workflow workflow = workflow_from(R"(
tasks:
  w: {run: x, foreach: {v: ["*", b]}, outputs: [$v.1]}
  r: {run: x, foreach: {v: ["*"]}, inputs: [$v.*]}
)");
  EXPECT_THAT(parents_in(workflow, "r.*"), ElementsAre("w.*"));
}

TEST(WorkflowYaml, AnEdgeCountsEachFileOnce) {
  const Workflow workflow = workflow_from(R"(
tasks:
  w: {run: x, outputs: {$WEFT_LOCAL/a: 4MB, b: 1MB, unread: 9MB}}
  r: {run: x, after: w, inputs: [$WEFT_LOCAL/*, "${WEFT_LOCAL}/a", b]}
)");
  const Edge& edge = workflow.graph.parents(TaskId{1}).front();
  EXPECT_EQ(edge.all.files, 2);
  EXPECT_EQ(edge.all.bytes, 5e6);
  EXPECT_EQ(edge.local.bytes, 4e6);
}

TEST(WorkflowYaml, FilesAsEditorsSaveThemReadTheSame) {
  const std::string plain = "tasks:\n  a:\n    run: |\n      one\n      two\n";
  std::string windows = "\xEF\xBB\xBF";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : plain) {
    windows += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    utf16 += {letter, '\0'};
  }
  for (const std::string& text : {plain, windows, utf16, "---\n" + plain + "...\n", plain + "---\n"}) {
    EXPECT_EQ(workflow_from(text).step_of(TaskId{0}).command, Command("one\ntwo\n"));
  }
}

TEST(WorkflowYaml, JsonMayWriteACharacterAsTwoEscapes) {
  EXPECT_EQ(workflow_from(R"({"tasks": {"a": {"run": "\ud83c\udfa8"}}})").step_of(TaskId{0}).command,
            Command("\U0001F3A8"));
}

TEST(WorkflowYaml, AMergeCopiesTheKeysOfAnAnchor) {
  const Workflow workflow = workflow_from("tasks:\n  a: &big {run: x, cores: 8}\n  b: {<<: *big, run: y}");
  EXPECT_EQ(workflow.step_of(TaskId{1}).needs.cores, 8);
  EXPECT_EQ(workflow.step_of(TaskId{1}).command, Command("y"));
}

}  // namespace
}  // namespace weft::test
