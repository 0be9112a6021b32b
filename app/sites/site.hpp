#pragma once

#include <memory>

#include "app/config/run_config.hpp"
#include "cli/flags/flags.hpp"
#include "runtime/fleet/fleet.hpp"
#include "runtime/store/run_folder.hpp"
#include "slurm/commands/allocation.hpp"
#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft::cli {

/// `--agents` and `--cores`; zero where not given.
struct LocalAgents {
  static constexpr int kMost = 256;

  int agents = 0;
  int cores = 0;

  void declare(Flags& flags);
};

/// Where tasks run. With a platform file, a site takes its speeds and links from that, and measures nothing.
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
    const RunOptions* options;
    os::SignalQueue* signals;
    wire::RunPlaces places;
  };

  /// Empty outside Slurm.
  virtual std::string job_id() const = 0;
  virtual std::string description() const = 0;
  /// It also brings `platform` up to date.
  virtual std::unique_ptr<LiveAgents> start(Run run) = 0;

  const Platform& platform() const { return platform_; }
  void price_if_free() { price_by_core_hours_if_free(platform_); }
  /// Before it starts: which speeds are not known.
  const std::string& caveat() const { return caveat_; }

 protected:
  Platform platform_;
  std::string caveat_;
};

/// One with an agent on each node.
class AgentSite : public Site {
 public:
  std::unique_ptr<LiveAgents> start(Run run) override;

  virtual Launch launch() const = 0;
  /// Brings `platform` up to date from the agents, and remembers what they measure. Unless `afresh`, it may
  /// reuse a recent measurement.
  virtual void probe(Fleet& fleet, bool afresh) = 0;
};

/// The Slurm allocation around us, unless there is none or `local` asks for this machine.
std::unique_ptr<AgentSite> choose_site(const LocalAgents& local, const std::string& platform_file);

std::unique_ptr<AgentSite> slurm_site(slurm::Allocation allocation, const std::optional<Platform>& stated);
/// With a `stated` platform, there is an agent for each of its nodes.
std::unique_ptr<AgentSite> local_site(const LocalAgents& local, const std::optional<Platform>& stated);
/// The partitions around a job that only coordinates, and was submitted with these flags.
std::unique_ptr<Site> jobs_site(const slurm::Allocation& allocation, const Workflow& workflow,
                                const RunOptions& options, const os::Arguments& sbatch_flags);

}  // namespace weft::cli
