#pragma once

#include <map>
#include <stdexcept>

#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"
#include "tests/chaos/chaos.hpp"
#include "tests/chaos/scenario.hpp"
#include "tests/chaos/simulated_disk.hpp"

namespace weft::test {

inline void require(bool holds, std::string_view subject, std::string_view broken_promise) {
  if (!holds) throw std::logic_error(std::string(subject).append(" ").append(broken_promise));
}

struct Letter {
  NodeId node{};
  bool is_for_coordinator = false;
  /// It stands for the key, which each coordinator makes anew.
  int epoch = 0;
  wire::Envelope envelope;
};

/// The clock, the network and the shared disk.
struct World {
  World(std::uint64_t seed, Tally& counts) : random(seed), tally(&counts) {}

  /// Never once the faults have stopped.
  bool strikes(const char* fault, double chance);
  void send(const Letter& letter);
  std::vector<Letter> take_arrivals();

  Random random;
  Tally* tally;
  Scenario scenario{random};
  wire::Timing timing;
  Seconds now{0};
  Seconds faults_end{20 + (random.fraction() * 200)};
  /// Seeds range from calm to hopeless.
  double harshness = random.fraction() * 2;
  SimulatedDisk shared_disk;
  /// Of the user's source file.
  int edition = 0;
  bool was_edited = false;
  /// A task was refused a stale input since the user last cleaned.
  bool has_stale_files = false;
  /// How many writes to the record of results are on the disk.
  std::size_t record_writes = 0;
  bool has_lost_records = false;
  /// A coordinator has ended without hearing how an attempt did.
  bool has_lost_reports = false;
  /// Until when nothing gets into each node, and nothing out.
  PerNode<Seconds> deaf_until{scenario.platform.nodes.size()};
  PerNode<Seconds> mute_until{scenario.platform.nodes.size()};
  std::multimap<Seconds, Letter> in_flight;
};

}  // namespace weft::test
