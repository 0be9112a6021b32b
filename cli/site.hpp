#pragma once

#include <memory>

#include "weft/cli/flags.hpp"
#include "weft/cluster/allocation.hpp"
#include "weft/coordinator/fleet.hpp"
#include "weft/model/platform.hpp"

namespace weft::cli {

/// `--agents` and `--cores`; zero where not given.
struct LocalAgents {
  static constexpr int kMost = 256;

  int agents = 0;
  int cores = 0;

  void declare(Flags& flags);
};

/// Where agents run. With a platform file, a site takes its speeds and links from that, and measures nothing.
class Site {
 public:
  Site() = default;
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;
  virtual ~Site() = default;

  /// Empty outside Slurm.
  virtual std::string job_id() const = 0;
  virtual std::string description() const = 0;
  virtual Launch launch() const = 0;
  /// Brings `platform` up to date from the agents, and remembers what they measure. Unless `afresh`, it may
  /// reuse a recent measurement.
  virtual void survey(Fleet& fleet, bool afresh) = 0;

  const Platform& platform() const { return platform_; }
  /// Before a survey: which speeds are not known.
  const std::string& caveat() const { return caveat_; }

 protected:
  Platform platform_;
  std::string caveat_;
};

/// The Slurm allocation around us, unless there is none or `local` asks for this machine.
std::unique_ptr<Site> choose_site(const LocalAgents& local, const std::string& platform_file);

std::unique_ptr<Site> slurm_site(slurm::Allocation allocation, const std::optional<Platform>& stated);
/// With a `stated` platform, there is an agent for each of its nodes.
std::unique_ptr<Site> local_site(const LocalAgents& local, const std::optional<Platform>& stated);

}  // namespace weft::cli
