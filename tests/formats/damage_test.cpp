#include <random>

#include <gtest/gtest.h>

#include "tests/fuzz/readers.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

TEST(Damage, ASampleWithBytesMovedAboutIsReadOrRefused) {
  std::mt19937 random(1);
  for (const auto& [reader, name] : {std::pair("workflow", "diamond.yaml"),
                                     {"workflow", "diamond.dagman"},
                                     {"dax", "diamond.xml"},
                                     {"pegasus", "diamond.dag"},
                                     {"wfformat", "diamond-1.2.json"},
                                     {"wfformat", "diamond-1.5.json"},
                                     {"dot", "diamond.dot"},
                                     {"simgrid", "grid.xml"}}) {
    const std::string whole = sample(name);
    for (int round = 0; round < 300; ++round) {
      const std::size_t to = random() % whole.size();
      const std::size_t from = random() % whole.size();
      const std::size_t removed = random() % 4;
      const std::string damaged = std::string(whole).replace(to, removed, whole, from, random() % 4);
      EXPECT_NO_THROW(exercise_reader(reader, damaged)) << damaged;
    }
  }
}

}  // namespace
}  // namespace weft::test
