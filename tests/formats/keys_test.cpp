#include "formats/workflow/keys.hpp"

#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/workflow/section_keys.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using formats::Key;
using formats::Section;
using formats::SectionKeys;
using formats::workflow_keys;
using ::testing::EndsWith;
using ::testing::HasSubstr;

/// The lines of the page that hold the text.
std::string lines_with(const std::string& page, const std::string& text) {
  std::string lines;
  for (std::size_t at = page.find(text); at != std::string::npos; at = page.find(text, at + 1)) {
    const std::size_t start = page.rfind('\n', at);
    lines += page.substr(start, page.find('\n', at) - start);
  }
  return lines;
}

/// The key in whose row the reference describes the keys of an inner map.
std::string key_around(Section section) {
  switch (section) {
    case Section::file:
    case Section::task:
      return "";
    case Section::setup:
      return "setup";
    case Section::escalate:
      return "escalate";
    case Section::repeat:
      return "repeat";
    case Section::checkpoint:
      return "checkpoint";
    case Section::foreach:
    case Section::table:
    case Section::sweep_values:
      return "foreach";
  }
  return "";
}

std::string error_in_task(const std::string& keys) {
  return error_from([&] { workflow_from("tasks: {a: {" + keys + "}}"); });
}

TEST(Keys, EachIsInTheReference) {
  const std::string page = read_input(WEFT_SOURCE "/docs/workflow.md");
  for (const Key& key : workflow_keys()) {
    const std::string outer = key_around(key.section);
    if (outer.empty()) {
      EXPECT_THAT(lines_with(page, fmt::format("`{}`", key.name)),
                  ::testing::ContainsRegex(fmt::format("\n\\| [^|]*`{}`", key.name)));
    } else {
      EXPECT_THAT(lines_with(page, fmt::format("| `{}` |", outer)),
                  ::testing::ContainsRegex(fmt::format("[`{{ ]{}[`:]", key.name)));
    }
  }
}

TEST(Keys, EachHasOneRow) {
  std::set<std::pair<Section, std::string_view>> seen;
  for (const Key& key : workflow_keys()) EXPECT_TRUE(seen.emplace(key.section, key.name).second) << key.name;
}

TEST(Keys, EachRowIsComplete) {
  for (const Key& key : workflow_keys()) {
    EXPECT_THAT(std::string(key.description), EndsWith(".")) << key.name;
    EXPECT_TRUE(std::visit([](auto read) { return read != nullptr; }, key.read)) << key.name;
    const Key& first_of_section = *SectionKeys::of(key.section).in_reading_order().front();
    EXPECT_EQ(key.read.index(), first_of_section.read.index()) << key.name << " has another section's draft";
  }
}

TEST(Keys, ARelationNamesAnotherKeyOfTheTask) {
  for (const Key& key : workflow_keys()) {
    for (const Key::Relation& relation : {key.needs, key.excludes})
      EXPECT_TRUE(relation.key.empty() || SectionKeys::of(Section::task).find(relation.key)) << key.name;
  }
}

TEST(Keys, AnUnknownOneGetsItsSectionsKeysByRank) {
  EXPECT_THAT(error_in_task("zzzzzz: 1"), HasSubstr("choose from run, after, inputs, outputs, estimate,"));
  EXPECT_THAT(error_in_task("run: x, repeat: {zzzzzz: 1}"), EndsWith("choose from until, max"));
}

TEST(Keys, TheTableDecidesWhichMistakeIsReportedFirst) {
  EXPECT_THAT(error_in_task("retries: x, cores: x, run: x"), HasSubstr("cores: 'x'"));
}

TEST(Keys, ATaskHasExactlyOneAction) {
  EXPECT_THAT(error_in_task("cores: 1"), EndsWith("has no 'run', 'script', 'workflow' or 'driver'"));
  EXPECT_THAT(error_in_task("workflow: w, run: x"), EndsWith("has both 'run' and 'workflow'"));
}

TEST(Keys, OnlyTheDefaultsMaySetAKeyThatTheActionExcludes) {
  EXPECT_THAT(error_in_task("workflow: w, setup: x"), HasSubstr("names its set-ups in its own file"));
  EXPECT_NO_THROW(workflow_from("defaults: {setup: x}\ntasks: {a: {workflow: w}}"));
}

TEST(Keys, ASubWorkflowDoesNotTakeTheNeedsOfTheDefaults) {
  const Workflow workflow = workflow_from(
      "defaults: {cores: 64, constraint: big, setup: x}\ntasks: {a: {workflow: w}, b: {run: x}}");
  const Step& outer = workflow.step_of(TaskId{0});
  EXPECT_EQ(outer.needs.cores, 1);
  EXPECT_TRUE(outer.constraint.features.empty());
  EXPECT_FALSE(outer.rules().setup.has_value());
  EXPECT_EQ(workflow.step_of(TaskId{1}).needs.cores, 64);
}

TEST(Keys, DefaultsThatDoNotApplyLeaveAStepWithoutRules) {
  const Workflow workflow =
      workflow_from("defaults: {join: any, wait: 1s, recovers: true}\ntasks: {a: {run: x}}");
  EXPECT_EQ(workflow.step_of(TaskId{0}).unusual_rules, nullptr);
}

}  // namespace
}  // namespace weft::test
