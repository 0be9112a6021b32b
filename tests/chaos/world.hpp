#pragma once

#include <map>

#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"
#include "tests/chaos/chaos.hpp"
#include "tests/chaos/require.hpp"
#include "tests/chaos/scenario.hpp"
#include "tests/chaos/simulated_disk.hpp"

namespace weft::test {

/// A message on the simulated network, between the coordinator and the agent of one node.
struct Packet {
  NodeId node{};
  bool is_for_coordinator = false;
  /// The number of the coordinator. Like the real run key, it keeps one coordinator's messages from the next.
  int epoch = 0;
  wire::Envelope envelope;
};

/// The clock, the network and the shared disk.
struct World {
  World(std::uint64_t seed, Tally& counts) : random(seed), tally(&counts) {}

  /// Decides at random whether this fault happens now, and counts it. No fault happens after `faults_end`.
  bool injects(const char* fault, double chance);
  void send(const Packet& packet);
  std::vector<Packet> take_arrivals();

  Random random;
  Tally* tally;
  Scenario scenario{random};
  wire::Timing timing;
  Seconds now{0};
  Seconds faults_end{20 + (random.fraction() * 200)};
  /// Multiplies the chance of every fault, so that some seeds have few faults and others very many.
  double fault_intensity = random.fraction() * 2;
  SimulatedDisk shared_disk;
  /// Goes up each time that the user edits the source file.
  int source_version = 0;
  bool was_edited = false;
  /// A task was refused a stale input since the user last cleaned.
  bool has_stale_files = false;
  /// How many writes to the record of results are on the disk.
  std::size_t record_writes = 0;
  bool has_lost_records = false;
  /// A coordinator has ended before it received the result of an attempt.
  bool has_lost_reports = false;
  /// When the network partition of each node ends, in each direction.
  PerNode<Seconds> inbound_blocked_until{scenario.platform.nodes.size()};
  PerNode<Seconds> outbound_blocked_until{scenario.platform.nodes.size()};
  std::multimap<Seconds, Packet> in_flight;
};

}  // namespace weft::test
