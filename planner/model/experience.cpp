#include "weft/model/experience.hpp"

#include <algorithm>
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

double Hardware::effective_speed() const {
  constexpr double kGain = 0.8;
  return is_known() ? cpu_share * std::pow(speed / cpu_share, kGain) : 1;
}

bool Hardware::is_like(const Hardware& other) const {
  // Speeds that the user has stated have no error.
  if (processor.empty() && other.processor.empty() && cpu_share == 1 && other.cpu_share == 1)
    return std::abs(speed - other.speed) <= 0.01 * speed;
  return (processor == other.processor || processor.empty() || other.processor.empty()) &&
         is_within_probe_error(speed, other.speed);
}

bool Hardware::may_be(const Hardware& other) const {
  constexpr double kClockRange = 0.45;
  return !processor.empty() && processor == other.processor &&
         is_within_probe_error(cpu_share, other.cpu_share) &&
         std::abs(std::log(speed / other.speed)) <= kClockRange;
}

const Experience::OnHardware* Experience::measured_on(const Hardware& hardware) const {
  // Whole tasks measure a varying clock rate better than a short probe does.
  for (const auto matches : {&Hardware::is_like, &Hardware::may_be}) {
    for (const OnHardware& known : measured) {
      if (known.hardware.is_known() && (known.hardware.*matches)(hardware)) return &known;
    }
  }
  return nullptr;
}

double Experience::slowness_on(const Node& node, double usual_speed) const {
  Hardware here = Hardware::of(node);
  if (const OnHardware* const known = measured_on(here)) return known->slowness;
  if (!measured.empty() && !measured.front().hardware.is_known()) here = {.speed = node.speed / usual_speed};
  return slowness_of(busy, here.effective_speed());
}

double Experience::spread_on(const Node& node) const {
  constexpr double kOfOtherProcessor = 0.15;
  const Hardware here = Hardware::of(node);
  const auto has_its_processor = [&](const OnHardware& known) {
    return !here.processor.empty() && known.hardware.processor == here.processor;
  };
  return measured_on(here) != nullptr || std::ranges::any_of(measured, has_its_processor)
             ? 0
             : kOfOtherProcessor * busy;
}

}  // namespace weft
