#pragma once

#include "app/sites/site.hpp"

namespace weft::app {

/// A site with an agent on each node.
class AgentSite : public Site {
 public:
  std::unique_ptr<LiveAgents> start(Run run) override;

  virtual Launch launch() const = 0;
  /// Brings `platform` up to date from the agents, and remembers what they measure. Unless `afresh`, it may
  /// reuse a recent measurement.
  virtual void probe(Fleet& fleet, bool afresh) = 0;
};

}  // namespace weft::app
