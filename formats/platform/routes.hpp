#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft::formats {

/// A chain of links: as fast as the slowest, with all their latencies.
struct Route {
  Connection connection{.bandwidth = {std::numeric_limits<double>::infinity()}};

  Route then(const Route& next) const {
    return {{std::min(connection.bandwidth, next.connection.bandwidth),
             connection.latency + next.connection.latency}};
  }
};

/// Hosts and routers joined by routes, to be reduced to a connection between each two nodes.
class RouteMap {
 public:
  using Point = std::size_t;

  /// Nodes that have the same route to one point.
  struct Group {
    std::vector<NodeId> nodes;
    Point point = 0;
    Route to_point;
    /// The route between two of the nodes.
    Route within;
  };

  Point add_point();
  void add_group(Group group) { groups_.push_back(std::move(group)); }
  /// A route works in both directions. Traffic takes the path whose routes have the least total `hops`.
  void add_route(Point a, Point b, const Route& route, std::size_t hops);

  /// Sets the platform's network and links, and gives its largest set of nodes that can all reach each other.
  std::vector<NodeId> connect(Platform& platform) const;

 private:
  struct Way {
    Point to;
    Route route;
    std::size_t hops;
  };

  std::vector<std::optional<Route>> routes_from(Point start) const;

  std::vector<std::vector<Way>> ways_;
  std::vector<Group> groups_;
};

}  // namespace weft::formats
