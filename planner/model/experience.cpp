#include "weft/model/experience.hpp"

#include <cmath>

namespace weft {
namespace {

/// A task that computed for this share of its time counts as fully busy, because its agent and the kernel
/// take some.
constexpr double kFullyBusyShare = 0.8;

bool is_within_probe_error(double one, double other) { return std::abs(std::log(one / other)) <= 0.12; }

}  // namespace

SplitTime SplitTime::of(Seconds wall, Seconds cpu, double speed, double cpu_share) {
  const Seconds computing = cpu / cpu_share > wall * kFullyBusyShare ? wall : cpu / cpu_share;
  return {computing * speed, wall - computing};
}

double SplitTime::busy() const {
  constexpr double kGrades = 16;
  return waiting.count() > 0 ? std::round(computing / (computing + waiting) * kGrades) / kGrades : 1;
}

Seconds time_lost_to_transfers(Seconds wall, Seconds cpu, Seconds transfer_cpu, const Node& node) {
  constexpr Seconds kNegligible{0.01};
  // A task that wanted the processor would have got more than this share beside a transfer's two threads.
  constexpr double kLeastShare = 0.25;
  const Seconds own = cpu / node.cpu_share;
  const Seconds taken = transfer_cpu / (node.cpu_share * node.capacity.cores);
  const bool competed = taken > kNegligible && own >= taken * kLeastShare && own + taken >= wall / 2;
  return competed ? later(sooner(taken, wall - own), Seconds{0}) : Seconds{0};
}

bool Hardware::is_like(const Hardware& other) const {
  return (processor == other.processor || processor.empty() || other.processor.empty()) &&
         is_within_probe_error(speed, other.speed);
}

bool Hardware::may_be(const Hardware& other) const {
  constexpr double kClockRange = 0.45;
  return !processor.empty() && processor == other.processor &&
         is_within_probe_error(cpu_share, other.cpu_share) &&
         std::abs(std::log(speed / other.speed)) <= kClockRange;
}

double Experience::slowness_on(const Node& node) const {
  const Hardware here = Hardware::of(node);
  // Whole tasks measure a varying clock rate better than a short probe does.
  for (const auto matches : {&Hardware::is_like, &Hardware::may_be}) {
    for (const OnHardware& known : measured) {
      if ((known.hardware.*matches)(here)) return known.slowness;
    }
  }
  return slowness_of(busy, node.speed);
}

}  // namespace weft
