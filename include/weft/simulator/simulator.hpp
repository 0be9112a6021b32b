#pragma once

#include <vector>

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"
#include "weft/simulator/simulation.hpp"

namespace weft {

/// From `time` on, a node computes, or its link carries, at this share of its own rate.
struct Slowdown {
  NodeId node{};
  double share = 1;
  Seconds time{0};
  bool is_of_link = false;
};

/// At `time`, the run finds that the node is gone for good, with its files.
struct NodeLoss {
  NodeId node{};
  Seconds time{0};
};

/// How the simulated world differs from the estimates. With the same seed, each attempt has the same noise
/// and the same failure under any plan and policy.
struct Conditions {
  /// Each run time is off by a log-normal factor with this sigma. If it is empty, each estimate's own spread
  /// is used.
  std::optional<double> noise = 0;
  /// The chance that an attempt fails, at a random point of its run.
  double failure_chance = 0;
  std::vector<Slowdown> slowdowns;
  std::uint64_t seed = 1;
  std::vector<NodeLoss> losses;
  /// The index of the BranchScenario that the steps' branches and loops follow.
  std::size_t scenario = 0;
  /// Each further job's wait in the queue is off by a log-normal factor with this sigma.
  double wait_noise = 0;
};

struct JobKinds;

struct SimulationOptions {
  Policy policy = Policy::adaptive;
  Conditions conditions;
  /// If this is false, an adaptive run only steals work, which is much quicker to simulate.
  bool replans = true;
  bool lists_transfers = false;
  /// With these the run is elastic, and must be adaptive and replan.
  const JobKinds* further_jobs = nullptr;
};

/// Drives the engine that real runs use, with simulated nodes and links. Under the classic model, links are
/// not shared.
Simulation simulate(const Costs& costs, const Plan& plan, const SimulationOptions& options = {});

/// Gives the plan the times that running it with exact estimates would take.
void simulate_times(const Costs& costs, Plan& plan, Policy policy);

}  // namespace weft
