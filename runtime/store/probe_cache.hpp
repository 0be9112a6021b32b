#pragma once

#include <map>
#include <string>

#include "base/os/files.hpp"
#include "weft/model/platform.hpp"

namespace weft {

/// What earlier probes measured of one cluster's nodes, so that a submission can be planned before it has
/// any.
class ProbeCache {
 public:
  /// A file that is missing or damaged holds nothing: the next probe makes it again.
  explicit ProbeCache(const std::string& cluster);

  bool knows(const std::string& node) const { return nodes_.contains(node); }
  std::optional<double> speed_of(const std::string& node) const;
  std::optional<Connection> interface_of(const std::string& node) const {
    return knows(node) ? nodes_.at(node).interface : std::nullopt;
  }
  /// Since it was last saved.
  Seconds age() const;
  /// Gives the platform its measured speeds and links. An unknown node is taken to be like the known ones.
  void apply_to(Platform& platform) const;

  /// A processor's clock wanders, and a probe sees only a moment of it. So a node that was just probed gets
  /// the clock of its fastest twin, unless it has now been the slower three times in a row.
  void discount_passing_slowness(Platform& probed);

  /// An empty `interface` keeps the one that is remembered.
  void note(const std::string& node, double speed, const std::optional<Connection>& interface);
  void save() const;

 private:
  struct Measured {
    double speed = 1;
    std::optional<Connection> interface;
    int slow_probes = 0;
  };

  os::Path file_;
  std::map<std::string, Measured> nodes_;
};

}  // namespace weft
