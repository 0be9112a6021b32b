#include "tests/chaos/world.hpp"

#include <spdlog/spdlog.h>

namespace weft::test {

bool World::injects(const char* fault, double chance) {
  if (now >= faults_end || random.fraction() >= chance * fault_intensity) return false;
  ++(*tally)[fault];
  spdlog::info("{:.2f} s: {}", now.count(), fault);
  has_had_fault = true;
  return true;
}

void World::send(const Packet& packet) {
  if (now < (packet.is_for_coordinator ? outbound_blocked_until : inbound_blocked_until)[packet.node] ||
      injects("message lost", 0.05))
    return;
  do {
    const double delay = injects("message delayed", 0.05) ? 40 * std::pow(random.fraction(), 3) : 0;
    in_flight.emplace(now + Seconds(delay), packet);
  } while (injects("message repeated", 0.05));
}

std::vector<Packet> World::take_arrivals() {
  std::vector<Packet> arrivals;
  while (!in_flight.empty() && in_flight.begin()->first <= now)
    arrivals.push_back(std::move(in_flight.extract(in_flight.begin()).mapped()));
  return arrivals;
}

}  // namespace weft::test
