#include "formats/platform/routes.hpp"

#include <algorithm>
#include <map>
#include <queue>

namespace weft::formats {

RouteMap::Point RouteMap::add_point() {
  ways_.emplace_back();
  return ways_.size() - 1;
}

void RouteMap::add_route(Point a, Point b, const Route& route, std::size_t hops) {
  ways_[a].push_back({b, route, hops});
  ways_[b].push_back({a, route, hops});
}

std::vector<std::optional<Route>> RouteMap::routes_from(Point start) const {
  using Reached = std::pair<std::size_t, Point>;
  std::vector<std::optional<Route>> routes(ways_.size());
  std::vector<std::size_t> hops(ways_.size(), std::numeric_limits<std::size_t>::max());
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> nearest;
  routes[start] = Route();
  nearest.emplace(hops[start] = 0, start);
  while (!nearest.empty()) {
    const auto [distance, point] = nearest.top();
    nearest.pop();
    if (distance > hops[point]) continue;
    const Route so_far = routes[point].value_or(Route());
    for (const Way& way : ways_[point]) {
      if (distance + way.hops >= hops[way.to]) continue;
      routes[way.to] = so_far.then(way.route);
      nearest.emplace(hops[way.to] = distance + way.hops, way.to);
    }
  }
  return routes;
}

std::vector<NodeId> RouteMap::connect(Platform& platform) const {
  // A route of no links has no limit, and a platform file must be able to say so.
  const auto limited = [](const Route& route) { return route.then({{.bandwidth = {1e18}}}).connection; };
  std::vector<NodeId> largest;
  for (auto from = groups_.begin(); from != groups_.end(); ++from) {
    if (from->nodes.size() > 1) platform.links.push_back({from->nodes, from->nodes, limited(from->within)});
    const std::vector<std::optional<Route>> routes = routes_from(from->point);
    std::vector<NodeId> reached = from->nodes;
    std::map<Connection, std::vector<NodeId>> by_connection;
    for (auto to = from + 1; to != groups_.end(); ++to) {
      const std::optional<Route>& between = routes[to->point];
      if (!between) continue;
      const Connection connection = limited(from->to_point.then(*between).then(to->to_point));
      std::ranges::copy(to->nodes, std::back_inserter(by_connection[connection]));
      std::ranges::copy(to->nodes, std::back_inserter(reached));
    }
    for (auto& [connection, nodes] : by_connection)
      platform.links.push_back({from->nodes, std::move(nodes), connection});
    if (reached.size() > largest.size()) largest = std::move(reached);
  }
  // Every pair has exactly one link, so those like the default can go.
  if (!platform.links.empty()) platform.network = platform.links.front().connection;
  std::erase_if(platform.links, [&](const Link& link) { return link.connection == platform.network; });
  return largest;
}

}  // namespace weft::formats
