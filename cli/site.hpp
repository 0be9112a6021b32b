#pragma once

#include <optional>

#include "weft/cli/flags.hpp"
#include "weft/cluster/allocation.hpp"
#include "weft/coordinator/fleet.hpp"
#include "weft/model/platform.hpp"

namespace weft::cli {

/// `--agents` and `--cores`; zero where not given.
struct LocalAgents {
  int agents = 0;
  int cores = 0;

  void declare(Flags& flags);
};

/// Where agents run: on the nodes of the Slurm allocation around us, or on this machine.
class Site {
 public:
  /// With a `platform_file`, nothing is measured, and outside Slurm there is an agent for each of its nodes.
  Site(const LocalAgents& local, const std::string& platform_file);

  /// Empty outside Slurm.
  std::string job_id() const { return allocation_ ? allocation_->job_id : ""; }
  std::string description() const { return allocation_ ? "job " + allocation_->job_id : "this machine"; }
  Launch launch() const;
  /// As far as is known before any agent has started.
  const Platform& platform() const { return platform_; }
  /// Empty if every node's speed is known.
  const std::string& caveat() const { return caveat_; }

  /// Brings `platform` up to date from the agents, and remembers what they measure. Under Slurm it always
  /// measures; this machine's speed is reused for a day unless `afresh`.
  void survey(Fleet& fleet, bool afresh);

 private:
  void recall();

  std::optional<slurm::Allocation> allocation_;
  Platform platform_;
  bool stated_ = false;
  std::string caveat_;
};

}  // namespace weft::cli
