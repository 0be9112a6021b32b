#pragma once

#include "app/sites/site.hpp"

namespace weft::app {

/// A site with an agent on each node.
class AgentSite : public Site {
 public:
  std::unique_ptr<LiveAgents> start(Run run) final { return start_fleet(std::move(run)); }
  virtual std::unique_ptr<Fleet> start_fleet(Run run);

  virtual Launch launch() const = 0;
  /// Brings `platform` up to date from the agents, and remembers what they measure. Unless `afresh`, it may
  /// reuse a recent measurement.
  virtual void probe(Fleet& fleet, bool afresh) = 0;

 protected:
  /// Looks at agents that have just started. Returns false if it has given up some of the site's nodes, and
  /// ended the fleet, so that the agents must start again on the others.
  virtual bool accept(std::unique_ptr<Fleet>& /*fleet*/, const Run& /*run*/) { return true; }
};

}  // namespace weft::app
