#pragma once

#include "app/observer.hpp"
#include "app/sites/agent_site.hpp"
#include "app/sites/local_agents.hpp"
#include "runtime/store/probe_cache.hpp"

namespace weft::app {

/// Runs tasks on this machine.
class LocalSite : public AgentSite {
 public:
  /// With a `stated` platform, one agent emulates each of its nodes.
  LocalSite(const LocalAgents& local, const std::optional<Platform>& stated, os::Path weft_program,
            Observer& observer);

  std::string job_id() const override { return {}; }
  std::string description() const override { return "this machine"; }
  std::unique_ptr<Fleet> start_fleet(Run run) override;
  Launch launch() const override;
  void probe(Fleet& fleet, bool afresh) override;

 private:
  void apply_cache();

  os::Path weft_program_;
  Observer* observer_;
  bool measures_;
  std::string host_ = os::host_name();
  ProbeCache cache_{"host-" + host_};
};

}  // namespace weft::app
