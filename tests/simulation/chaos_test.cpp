#include "tests/chaos/chaos.hpp"

#include <gtest/gtest.h>

#include "base/os/host.hpp"
#include "base/os/logging.hpp"

namespace weft::test {
namespace {

TEST(Chaos, TheInvariantsHoldUnderRandomFaults) {
  const std::uint64_t first = std::stoull(os::variable("WEFT_FIRST_SEED").value_or("1"));
  const std::uint64_t count = std::stoull(os::variable("WEFT_SEEDS").value_or("1000"));
  // The log of a single seed helps to find its fault.
  if (count > 1) os::log_nowhere();
  constexpr int kMostViolations = 20;
  int violations = 0;
  Tally tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const std::string violation = run_under_faults(seed, tally);
    EXPECT_TRUE(violation.empty()) << "seed " << seed << ", " << violation;
    ASSERT_LT(violations += violation.empty() ? 0 : 1, kMostViolations);
  }
  for (const auto& [what, times] : tally) std::cout << times << "\t" << what << "\n";
  if (count < 1000) return;
  for (const char* recovery : {"node given up",
                               "node taken back",
                               "node set aside",
                               "output made again",
                               "power cut",
                               "source edited",
                               "output edited",
                               "task found up to date",
                               "task skipped",
                               "failure handled",
                               "parent not waited for",
                               "loop repeated",
                               "workflow grew",
                               "attempt outlived its coordinator",
                               "attempt rode out a silence",
                               "patience ran out",
                               "report kept for a return",
                               "checkpoint resumed",
                               "job preempted",
                               "second attempt won",
                               "further job joined",
                               "further job left"})
    EXPECT_GT(tally[recovery], 20) << recovery;
}

TEST(Chaos, TheSeedsThatFoundRareFaultsPass) {
  os::log_nowhere();
  Tally tally;
  for (const std::uint64_t seed :
       {1794,   2689,   9547,   12065,  12493,  13916,  19738,  32574,  41600,  116070, 129956,
        140241, 154816, 176586, 85084,  268574, 304868, 78473,  285995, 395242, 421068, 473599,
        541214, 585577, 595965, 630517, 886831, 894579, 900935, 911075, 977182, 980443, 469534})
    EXPECT_EQ(run_under_faults(seed, tally), "") << "seed " << seed;
}

}  // namespace
}  // namespace weft::test
