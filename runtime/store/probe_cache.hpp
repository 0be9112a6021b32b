#pragma once

#include <map>
#include <string>

#include "base/os/files.hpp"
#include "weft/model/experience.hpp"

namespace weft {

/// Stores what earlier probes measured of one cluster's nodes, so that a job can be planned before it has
/// nodes.
class ProbeCache {
 public:
  /// A missing or damaged file counts as empty, and the next probe writes it again.
  explicit ProbeCache(const std::string& cluster);

  bool knows(const std::string& node) const { return nodes_.contains(node); }
  std::optional<double> speed_of(const std::string& node) const;
  Hardware hardware_of(const std::string& node) const;
  std::optional<Connection> interface_of(const std::string& node) const {
    return knows(node) ? nodes_.at(node).interface : std::nullopt;
  }
  /// Gives the time since the cache was last saved.
  Seconds age() const;
  /// Gives the platform its measured speeds and links. An unknown node is taken to be like the known ones.
  void apply_to(Platform& platform) const;

  /// A processor's clock rate varies, and a probe sees only a moment of it. So a slow node gets the rate of
  /// the fastest node with the same processor, unless it has been slower in three probes in a row.
  void ignore_transient_slowness(Platform& probed);

  /// If `interface` is empty, the stored one is kept.
  void note(const std::string& name, const Node& node, const std::optional<Connection>& interface);
  void save() const;

 private:
  struct Measured {
    double speed = 1;
    std::optional<Connection> interface;
    int slow_probes = 0;
    double cpu_share = 1;
  };

  os::Path file_;
  std::map<std::string, Measured> nodes_;
};

}  // namespace weft
