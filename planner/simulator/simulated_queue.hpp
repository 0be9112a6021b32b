#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/random.hpp"
#include "planner/engine/engine.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft {

/// Stands in for Slurm's queue in the simulation of an elastic run. Each job starts after its kind's wait.
class SimulatedQueue {
 public:
  explicit SimulatedQueue(const SimulationOptions& options)
      : options_(&options), random_(~options.conditions.seed) {}

  void add(const AskForJob& ask, Seconds now);
  void remove(NodeId node, Seconds now);
  Seconds next_start() const { return starts_.empty() ? kNever : starts_.begin()->first; }
  void start_due_jobs(engine::Engine& engine, Seconds now);
  /// Ends the jobs that are left, and gives all that started.
  std::vector<Simulation::Job> finish(Seconds now);

 private:
  struct Entry {
    Simulation::Job job;
    Seconds length{0};
  };

  const SimulationOptions* options_;
  Random random_;
  std::map<NodeId, Entry> jobs_;
  std::set<std::pair<Seconds, NodeId>> starts_;
  std::vector<Simulation::Job> ended_;
};

}  // namespace weft
