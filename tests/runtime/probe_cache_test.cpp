#include "runtime/store/probe_cache.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

TEST(ProbeCache, ANodeThatIsALittleSlowerThanItsTwinIsBelievedTheThirdTime) {
  ProbeCache cache("no such cluster");
  const auto speeds_taken = [&] {
    Platform probed;
    for (const double speed : {1.0, 0.7, 0.3})
      probed.nodes.add({.name = std::to_string(speed), .speed = speed, .topology = "Xeon: 1 core"});
    cache.ignore_transient_slowness(probed);
    return std::pair(probed.nodes[NodeId{1}].speed, probed.nodes[NodeId{2}].speed);
  };
  EXPECT_EQ(speeds_taken(), std::pair(1.0, 0.3));
  EXPECT_EQ(speeds_taken(), std::pair(1.0, 0.3));
  EXPECT_EQ(speeds_taken(), std::pair(0.7, 0.3));
}

}  // namespace
}  // namespace weft::test
