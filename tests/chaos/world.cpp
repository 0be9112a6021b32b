#include "tests/chaos/world.hpp"

namespace weft::test {

bool World::strikes(const char* fault, double chance) {
  if (now >= faults_end || random.fraction() >= chance * harshness) return false;
  ++(*tally)[fault];
  return true;
}

void World::send(const Letter& letter) {
  if (now < (letter.is_for_coordinator ? mute_until : deaf_until)[letter.node] ||
      strikes("message lost", 0.05))
    return;
  do {
    const double delay = strikes("message delayed", 0.05) ? 40 * std::pow(random.fraction(), 3) : 0;
    in_flight.emplace(now + Seconds(delay), letter);
  } while (strikes("message repeated", 0.05));
}

std::vector<Letter> World::take_arrivals() {
  std::vector<Letter> arrivals;
  while (!in_flight.empty() && in_flight.begin()->first <= now)
    arrivals.push_back(std::move(in_flight.extract(in_flight.begin()).mapped()));
  return arrivals;
}

}  // namespace weft::test
