#pragma once

#include <memory>

#include "app/config/run_config.hpp"
#include "app/planning/objectives.hpp"
#include "planner/model/job_kinds.hpp"
#include "runtime/fleet/fleet.hpp"
#include "runtime/store/run_folder.hpp"
#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// A place where tasks run. With a platform file, a site takes its speeds and links from that, and measures
/// nothing.
class Site {
 public:
  Site() = default;
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;
  virtual ~Site() = default;

  /// All of it must outlive the agents.
  struct Run {
    const Workflow* workflow;
    const RunFolder* folder;
    const RunStatus* past;
    const RunConfig* config;
    os::SignalQueue* signals;
    wire::RunPlaces places;
    /// This is null unless the coordinator has a supervisor.
    Handover* handover = nullptr;
  };

  /// The id is empty outside Slurm.
  virtual std::string job_id() const = 0;
  virtual std::string description() const = 0;
  virtual bool may_give_nodes_back() const { return true; }
  /// An elastic site has these. The first nodes of its platform are then its own.
  virtual const JobKinds* further_jobs() const { return nullptr; }
  /// Starts the agents, and brings `platform` up to date.
  virtual std::unique_ptr<LiveAgents> start(Run run) = 0;

  const Platform& platform() const { return platform_; }
  void price_if_free() { price_by_core_hours_if_free(platform_); }
  /// Until the site starts, this tells the user which speeds are not known.
  const std::string& caveat() const { return caveat_; }

 protected:
  Platform platform_;
  std::string caveat_;
};

}  // namespace weft::app
