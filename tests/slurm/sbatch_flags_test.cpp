#include <gmock/gmock.h>

#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/syntax/command_line.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

sbatch::CommandLine line_of(std::string_view words) { return sbatch::CommandLine(split(words, ' ')); }

TEST(SbatchFlags, AreReadAsGetoptReadsThem) {
  const sbatch::CommandLine line =
      line_of("-WN2 -p short --pars --exclusive --time=5 --dag-alg heft --dag f.yaml -N 3");
  EXPECT_EQ(line.find("nodes"), "3");
  EXPECT_EQ(line.find("partition"), "short");
  EXPECT_EQ(line.find("dag-algorithm"), "heft");
  EXPECT_EQ(line.find("time"), "5");
  EXPECT_TRUE(line.find("wait") && line.find("parsable") && line.find("dag") && !line.script);
}

TEST(SbatchFlags, DagCountsOnlyWhereSbatchWouldSeeIt) {
  for (const char* words :
       {"job.sh --dag f", "--parsable job.sh --dag f", "-J --dag job.sh", "--wrap --dag", "-- --dag f"}) {
    EXPECT_FALSE(line_of(words).find("dag")) << words;
  }
  EXPECT_EQ(line_of("--another-plugins-switch --dag f").find("dag"), "f");
}

TEST(SbatchFlags, TimeLimitsComeInSlurmsForms) {
  const std::vector<std::pair<const char*, double>> cases{
      {"90", 5400}, {"1:30", 90}, {"1:00:30", 3630}, {"1-2", 93600}};
  for (const auto& [text, seconds] : cases)
    EXPECT_EQ(formats::parse_time_limit(text), Seconds(seconds)) << text;
  for (const char* none : {"", "0", "UNLIMITED", "infinite", "-1"})
    EXPECT_FALSE(formats::parse_time_limit(none)) << none;
}

TEST(SbatchFlags, CpusPerNodeExpand) {
  EXPECT_THAT(slurm::parse_cpus_per_node("4(x2),1"), ::testing::ElementsAre(4, 4, 1));
}

}  // namespace
}  // namespace weft::test
