#include "weft/model/experience.hpp"

#include <cmath>

namespace weft {

SplitTime SplitTime::of(Seconds wall, Seconds cpu, double speed, double cpu_share) {
  // Even a task that only computes loses some time to its agent and the kernel.
  constexpr double kAsGoodAsAll = 0.8;
  const Seconds computing = cpu / cpu_share > wall * kAsGoodAsAll ? wall : cpu / cpu_share;
  return {computing * speed, wall - computing};
}

double SplitTime::busy() const {
  constexpr double kGrades = 16;
  return waiting.count() > 0 ? std::round(computing / (computing + waiting) * kGrades) / kGrades : 1;
}

bool Hardware::is_like(const Hardware& other) const {
  constexpr double kProbeError = 0.12;
  return (processor == other.processor || processor.empty() || other.processor.empty()) &&
         std::abs(std::log(speed / other.speed)) <= kProbeError;
}

double Experience::slowness_on(const Node& node) const {
  const Hardware here = Hardware::of(node);
  for (const OnHardware& known : measured) {
    if (known.hardware.is_like(here)) return known.slowness;
  }
  return slowness_of(busy, node.speed);
}

}  // namespace weft
