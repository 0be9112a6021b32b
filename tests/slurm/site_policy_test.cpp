#include "slurm/syntax/site_policy.hpp"

#include <gmock/gmock.h>

namespace weft::test {
namespace {

using sbatch::SitePolicy;

TEST(SitePolicy, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"Pins=no\nPorts=60001-60100\nPartitions=a,b",
        "\uFEFFPins=no\r\nPorts=60001-60100\r\nPartitions=a,b\r\n",
        "# site\rPins=no\rPorts=60001-60100\rPartitions=a,b\r",
        "# site\n\n\tPINS = No  # why\nports = 60001 - 60100\nPartitions=\"a, b\"\nGiveBack=YES\n"}) {
    const SitePolicy policy = SitePolicy::parse(text, "weft.conf");
    EXPECT_FALSE(policy.allows_pins) << text;
    EXPECT_TRUE(policy.allows_giving_back && policy.allows_successors && policy.allows_whole_nodes) << text;
    EXPECT_EQ(policy.ports, std::pair(60001, 60100)) << text;
    EXPECT_THAT(policy.partitions, ::testing::ElementsAre("a", "b")) << text;
  }
}

TEST(SitePolicy, NamesTheLineOfABadValue) {
  for (const std::string line : {"Pins=maybe", "Successors=yes no", "Ports=60001", "Ports=9-8", "Ports=80-90",
                                 "Ports=1-65536", "Ports=1-2x", "Ports=1-2,5-6", "Ports=1-"}) {
    EXPECT_THAT([&] { SitePolicy::parse("\n" + line, "weft.conf"); },
                ::testing::ThrowsMessage<std::runtime_error>(::testing::StartsWith("weft.conf:2: write")))
        << line;
  }
}

TEST(SitePolicy, ListsAddUpAndOtherwiseTheLastLineHolds) {
  const SitePolicy policy = SitePolicy::parse("Pins=yes\nUsers=ann\nUsers=bo\nPins=no", "weft.conf");
  EXPECT_FALSE(policy.allows_pins);
  EXPECT_THAT(policy.users, ::testing::ElementsAre("ann", "bo"));
}

TEST(SitePolicy, AJobCarriesAllButWhoMayRun) {
  const SitePolicy site =
      SitePolicy::parse("Users=ann\nGroups=physics\nSuccessors=no # why\nMaxJobs=3", "weft.conf");
  const SitePolicy carried = SitePolicy::parse(site.lines_for_job, "job");
  EXPECT_TRUE(carried.users.empty() && carried.groups.empty());
  EXPECT_FALSE(carried.allows_successors);
  EXPECT_EQ(carried.max_jobs, 3);
}

}  // namespace
}  // namespace weft::test
