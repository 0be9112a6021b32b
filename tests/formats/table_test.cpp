#include "formats/sheets/table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using formats::Mentions;
using formats::parse_table;
using formats::Table;
using ::testing::HasSubstr;

std::string cells_of(std::string_view sheet, const Mentions& mentioned = {}) {
  const Table table = parse_table(sheet, "t.csv", mentioned);
  std::string text = fmt::to_string(fmt::join(table.variables, "|"));
  for (const std::vector<std::string>& row : table.rows) text += fmt::format(" / {}", fmt::join(row, "|"));
  return text;
}

TEST(Table, IsTheSameHoweverASpreadsheetSavesIt) {
  for (const char* sheet :
       {"id,dose\n007,\"1,50\"\nno,1e3\n", "\uFEFFid;dose\r\n007;1,50\r\nno;1e3",
        "id\tdose\r007\t1,50\rno\t1e3\r", "Trial 4, spring;;\n;;\nid;dose;\n007;1,50;\n;;\nno;1e3;\n\n",
        "Trial\nid, dose\n007, \"1,50\"\nno, 1e3\n", "sep=;\n\"id\";\"dose\"\n\"007\";\"1,50\"\nno;1e3\n"}) {
    EXPECT_EQ(cells_of(sheet), "id|dose / 007|1,50 / no|1e3") << sheet;
    EXPECT_EQ(cells_of(sheet, {"id"}), "id|dose / 007|1,50 / no|1e3") << sheet;
  }
}

TEST(Table, TheVariablesInUseTellTheHeaderFromWhatIsAboveIt) {
  EXPECT_EQ(cells_of("[Header]\nDate,today\n[Data]\nSample ID,Dose (mg)\na,1\n", {"Sample_ID"}),
            "Sample_ID|Dose_mg / a|1");
  EXPECT_EQ(cells_of("My samples\nname\nx, y\n", {"name"}), "name / x, y");
}

TEST(Table, AValueSpeltLikeAVariableIsNoHeader) {
  EXPECT_EQ(cells_of("id,axis\ns1,y\ns2,x\ns3,z\n", {"x"}), "id|axis / s1|y / s2|x / s3|z");
  EXPECT_EQ(cells_of("[Header]\nDate,today\n[Data]\nid,index\na,1\n"), "id|index / a|1");
}

TEST(Table, ADoubtfulHeaderGetsAWarning) {
  EXPECT_EQ(parse_table("ID,Type\na,b\n", "t.csv", {"id"}).warning,
            "t.csv:1: the workflow uses $id, but the column is $ID");
  EXPECT_THAT(parse_table("s1\ns2\n", "t.csv", {"id"}).warning, HasSubstr("names none of $s1"));
  EXPECT_EQ(parse_table("id\ns2\n", "t.csv", {"id"}).warning, "");
}

TEST(Table, ValuesStayAsTyped) {
  EXPECT_EQ(cells_of("a,b,c\n x ,\"say \"\"hi\"\"\nthen\",\n=1+1,,$HOME\n"),
            "a|b|c /  x |say \"hi\"\nthen| / =1+1||$HOME");
}

TEST(Table, AMisplacedQuoteAffectsOnlyItsOwnCell) {
  EXPECT_EQ(cells_of("a,b\n5\" disk,\"big\" one\n\"x\"y,\nz,w\n"), "a|b / 5\" disk|big one / xy| / z|w");
}

TEST(Table, LineNumbersCountTheLinesInsideACell) {
  EXPECT_THAT(error_from([] { cells_of("a,b\r\n\"1\r\n1\",2\r\n\r\n3,4,5\r\n6,7\r\n"); }),
              HasSubstr("t.csv:5: this row has 3 cells"));
}

TEST(Table, RowsGetDistinctLabels) {
  EXPECT_THAT(parse_table("a,b,c\nx,1,p\nx,2,p\n", "t.csv", {}).labels, ::testing::ElementsAre("x.1", "x.2"));
  EXPECT_THAT(parse_table("a,b\nx,7\nx,7\n", "t.csv", {}).labels, ::testing::ElementsAre("x.1", "x.2"));
}

TEST(Table, WhatIsAmbiguousIsRefusedWithItsLine) {
  EXPECT_THAT(error_from([] { cells_of("a,b\n1,2\n3,4,5\n6,7\n"); }),
              HasSubstr("t.csv:3: this row has 3 cells"));
  EXPECT_THAT(error_from([] { cells_of("a,b\n1,\"2\n"); }), HasSubstr("t.csv:2: a quote"));
  EXPECT_THAT(error_from([] { cells_of("a,a\n1,2\n"); }), HasSubstr("two columns are named 'a'"));
}

}  // namespace
}  // namespace weft::test
