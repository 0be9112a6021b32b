#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "formats/sheets/table.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

/// Gives the rows of a sheet whose workflow uses $id, or the error.
std::string rows_of(std::string_view sheet, const formats::TableOptions& options = {}) {
  std::vector<std::string> rows;
  const std::string error = error_from([&] {
    for (const auto& row : formats::parse_table(sheet, "t.csv", {"id"}, options).rows)
      rows.push_back(fmt::to_string(fmt::join(row, "|")));
  });
  return error == "no error" ? fmt::to_string(fmt::join(rows, " / ")) : error;
}

TEST(SheetRows, OnlyTheSectionWithTheColumnsGivesSamples) {
  EXPECT_EQ(
      rows_of("[Header],\nRun,7\n[BCLConvert_Data],\nid,index\na,AC\nb,GT\n,\n[Cloud_Data],\nid,kit\na,k\n"),
      "a|AC / b|GT");
}

TEST(SheetRows, TheUserSettlesWhichOfTwoSectionsIsMeant) {
  constexpr std::string_view kSheet = "[One]\nid,x\na,1\n[Two]\nid,x\nb,2\n";
  EXPECT_THAT(rows_of(kSheet), HasSubstr("may be in [One] or [Two]"));
  EXPECT_EQ(rows_of(kSheet, {.section = "two"}), "b|2");
  EXPECT_THAT(rows_of(kSheet, {.section = "Tow"}), HasSubstr("no section [Tow]"));
}

TEST(SheetRows, ACommentIsASampleOnlyIfItIsKept) {
  constexpr std::string_view kSheet = "# by id, as agreed\nid,x\na,1\n#b,2\n# the end\n";
  EXPECT_EQ(rows_of(kSheet), "a|1");
  EXPECT_EQ(rows_of(kSheet, {.kept = {"#b"}}), "a|1 / #b|2");
}

TEST(SheetRows, AValueThatStartsLikeACommentNeedsADecision) {
  for (const std::string value : {"#1", "#ff0000", "#N/A", "#REF!"}) {
    const std::string sheet = "id,x\n" + value + ",5\ns3,7\n";
    EXPECT_THAT(rows_of(sheet), HasSubstr("t.csv:2: this looks like a comment"));
    EXPECT_EQ(rows_of(sheet, {.skipped = {value}}), "s3|7");
  }
  EXPECT_EQ(rows_of("id,x\n1,5\n#2,6\n3,7\n"), "1|5 / 3|7");
}

TEST(SheetRows, NoFooterIsTakenForASample) {
  for (const std::string footer : {"All,11", "Gesamtergebnis,11", "Total(n=2),11", "Sum of doses,11",
                                   "SD,0.7", ",11\n,5.5", ",\nExported by the lab,", "\nplate,well\np1,A1"})
    EXPECT_THAT(rows_of("id,dose\na,5\nb,6\n" + footer), HasSubstr("this looks like")) << footer;
  EXPECT_THAT(rows_of("n,id,dose\n1,a,5\n2,b,6\n3,Total,11\n"), HasSubstr("t.csv:4: this looks like"));
}

TEST(SheetRows, SamplesMayAddUpByChance) {
  EXPECT_EQ(rows_of("id,dose\na,5\nb,6\nc,11\n"), "a|5 / b|6 / c|11");
  EXPECT_EQ(rows_of("id,dose\ns1,5\ns2,10\ncontrol,15\n"), "s1|5 / s2|10 / control|15");
  EXPECT_EQ(rows_of("id,dose\ns1,5\n\ns2,6\n"), "s1|5 / s2|6");
}

TEST(SheetRows, AnEmptyDataSectionIsRefused) {
  EXPECT_THAT(rows_of("[Header]\nDate,2024\nX,y\n[Data]\n"), HasSubstr("t.csv:4: this section has no rows"));
}

TEST(SheetRows, ColumnsWithOnlySpacesBetweenThemAreRefused) {
  EXPECT_THAT(rows_of("id dose\na 5\n"), HasSubstr("only spaces between them"));
}

TEST(SheetRows, ARowOfUnitsNeedsADecision) {
  constexpr std::string_view kSheet = "id,dose\n,mg\na,1\nb,2\n";
  EXPECT_THAT(rows_of(kSheet), HasSubstr("t.csv:2: this looks like a row of units"));
  EXPECT_EQ(rows_of(kSheet, {.skipped = {"mg"}}), "a|1 / b|2");
}

TEST(SheetRows, ARowOfTotalsNeedsADecision) {
  constexpr std::string_view kSheet = "id,dose\na,1\nb,2\nTotal,3\n";
  EXPECT_THAT(rows_of(kSheet), HasSubstr("t.csv:4: this looks like a row of totals"));
  EXPECT_EQ(rows_of(kSheet, {.skipped = {"Total"}}), "a|1 / b|2");
  EXPECT_EQ(rows_of(kSheet, {.kept = {"Total"}}), "a|1 / b|2 / Total|3");
}

TEST(SheetRows, NamesOfStatisticsMayBeSamples) { EXPECT_EQ(rows_of("id\nmean\nmedian\n"), "mean / median"); }

TEST(SheetRows, AMarkdownFenceIsNoSample) {
  EXPECT_EQ(rows_of("```csv\nid,x\na,1\n```\n"), "a|1");
  EXPECT_THAT(rows_of("```\nid\na\n```\nThanks\n"),
              HasSubstr("t.csv:5: this text follows the Markdown fence"));
}

TEST(SheetRows, AShortRowIsPaddedOnlyOnRequest) {
  constexpr std::string_view kSheet = "id,x,y\na,1,2\nb,1\n";
  EXPECT_THAT(rows_of(kSheet), HasSubstr("t.csv:3: this row has 2 cells"));
  EXPECT_EQ(rows_of(kSheet, {.pads = true}), "a|1|2 / b|1|");
}

TEST(SheetRows, RowNamesWithoutAHeadingNeverShiftTheColumns) {
  constexpr std::string_view kSheet = "id\tnote\nr1\ta\t\nr2\tb\t\n";
  EXPECT_THAT(rows_of(kSheet), HasSubstr("t.csv:1: every row has one cell more"));
  EXPECT_EQ(rows_of("row\t" + std::string(kSheet)), "r1|a| / r2|b|");
  EXPECT_EQ(rows_of(kSheet, {.pads = true}), "r1|a / r2|b");
  EXPECT_EQ(rows_of("id,x,\na,1,\nb,2,\n"), "a|1 / b|2");
}

TEST(SheetRows, ALabelThatNamesNoRowIsRefused) {
  EXPECT_THAT(rows_of("id,x\na,1\nblank,2\n", {.skipped = {"blnak"}}), HasSubstr("did you mean 'blank'?"));
  EXPECT_THAT(rows_of("id,x\na,1\n#b1,2\n", {.kept = {"#b"}}), HasSubstr("keep lists '#b'"));
}

TEST(SheetRows, ARepeatedHeaderIsNoSample) { EXPECT_EQ(rows_of("id,x\na,1\nid,x\nb,2\n"), "a|1 / b|2"); }

}  // namespace
}  // namespace weft::test
