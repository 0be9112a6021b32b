#pragma once

#include <map>
#include <set>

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
  /// The number of the job. Like the real run key, it keeps one job's messages from the next.
  int job = 0;
  wire::Envelope envelope;
};

/// The clock, the network and the shared disk.
struct World {
  /// One seed in four gives an elastic run, and one in four of those has no faults.
  World(std::uint64_t seed, Tally& counts) : random(seed), tally(&counts), scenario(random, seed % 4 == 0) {
    if (scenario.is_elastic && seed % 16 == 0) faults_end = Seconds{0};
  }

  /// Decides at random whether this fault happens now, and counts it. No fault happens after `faults_end`.
  bool injects(const char* fault, double chance);
  void send(const Packet& packet);
  std::vector<Packet> take_arrivals();

  Random random;
  Tally* tally;
  Scenario scenario;
  wire::Timing timing;
  Seconds now{0};
  Seconds faults_end{(scenario.stretch > 1 ? 400 : 20) + (random.fraction() * 200)};
  /// Multiplies the chance of every fault, so that some seeds have few faults and others very many.
  double fault_intensity = random.fraction() * (scenario.stretch > 1 ? 0.7 : 2);
  bool has_had_fault = false;
  /// A task was too long for any further job, since the run was last resumed.
  bool has_timed_out = false;
  std::uint32_t agents_started = 0;
  SimulatedDisk shared_disk;
  /// Goes up each time that the user edits the source file.
  int source_version = 0;
  bool was_edited = false;
  /// The user has deleted these shared files at some time.
  std::set<std::string> deleted_files;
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
