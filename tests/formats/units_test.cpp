#include "weft/base/units.hpp"

#include <gmock/gmock.h>

#include "base/hostlist.hpp"
#include "formats/platform/simgrid_units.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Units, DurationsComeInEveryDocumentedForm) {
  const std::vector<std::pair<const char*, double>> cases{
      {"1.5s", 1.5},     {"250ms", 0.25},        {"1h30m", 5400}, {"1h 30m", 5400}, {"01:30:00", 5400},
      {"50us", 0.00005}, {"2-00:00:00", 172800}, {"10 min", 600}, {"2d", 172800}};
  for (const auto& [text, seconds] : cases) EXPECT_DOUBLE_EQ(parse_duration(text).count(), seconds) << text;
}

TEST(Units, ABareNumberIsSecondsOnlyInAnEstimate) {
  EXPECT_EQ(parse_estimate("90").count(), 90);
  EXPECT_THAT(error_from([] { parse_duration("90"); }), HasSubstr("90s for seconds or 90m for minutes"));
  EXPECT_THAT(error_from([] { parse_estimate("1:30"); }), HasSubstr("ambiguous"));
}

TEST(Units, NonsenseIsRefused) {
  for (const char* text :
       {"", "s", "-1s", "1x", "1h30", "nan", "inf", "1e999s", "1,5s", "1:2:3:4", "99999d"}) {
    EXPECT_NE(error_from([&] { parse_estimate(text); }), "no error") << text;
  }
  for (const char* text : {"", "-1", "4Mb", "4 XB", "1e30", "1,000"}) {
    EXPECT_NE(error_from([&] { parse_size(text); }), "no error") << text;
  }
  for (const char* text : {"100", "0MB/s", "1Gb/s"}) {
    EXPECT_NE(error_from([&] { parse_bandwidth(text); }), "no error") << text;
  }
}

TEST(Units, SizesAreDecimalOrBinaryByTheirSpelling) {
  EXPECT_EQ(parse_size("18").count, 18);
  EXPECT_EQ(parse_size("4MB").count, 4'000'000);
  EXPECT_EQ(parse_size("4 MiB").count, 4 * 1024 * 1024);
  EXPECT_EQ(parse_size("1.5K").count, 1536);
  EXPECT_EQ(parse_memory("2048"), parse_memory("2G"));
  EXPECT_EQ(parse_bandwidth("1Gbit/s"), parse_bandwidth("125MB/s"));
}

TEST(Units, SimGridCombinesAPrefixWithAUnit) {
  EXPECT_EQ(formats::simgrid::parse_flops("3gigaflops"), 3e9);
  EXPECT_EQ(formats::simgrid::parse_flops("2Ef"), 2e18);
  EXPECT_EQ(formats::simgrid::parse_rate("8Kibps").bytes_per_second, 1024);
  EXPECT_EQ(formats::simgrid::parse_time("2m"), Seconds(120));
  EXPECT_EQ(formats::simgrid::parse_time("2ms"), Seconds(0.002));
  EXPECT_THAT(error_from([] { formats::simgrid::parse_flops("1G"); }), HasSubstr("such as 1Gf"));
}

TEST(Units, WhatIsPrintedCanBeTypedBack) {
  for (const double seconds : {0.00005, 0.25, 9.99, 119.0, 125.0, 7200.0}) {
    EXPECT_NEAR(parse_duration(to_text(Seconds(seconds))).count(), seconds, seconds / 100);
  }
}

TEST(Hostlist, ARoundTripKeepsLeadingZeros) {
  const std::vector<std::string> names = expand_hostlist("old[08-10,12],gpu1", 10);
  EXPECT_THAT(names, ElementsAre("old08", "old09", "old10", "old12", "gpu1"));
  EXPECT_EQ(compress_hostlist(names), "old[08-10],old12,gpu1");
  EXPECT_THAT(expand_hostlist("r[1-2]n[1-2]", 10), ElementsAre("r1n1", "r1n2", "r2n1", "r2n2"));
}

TEST(Hostlist, AHugeRangeIsRefusedWithoutBeingExpanded) {
  EXPECT_THAT(error_from([] { expand_hostlist("n[1-999999999]", 4096); }), HasSubstr("limit"));
  EXPECT_THAT(error_from([] { expand_hostlist("n[1-4000][1-4000]", 4096); }), HasSubstr("limit"));
}

}  // namespace
}  // namespace weft::test
