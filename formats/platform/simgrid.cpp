#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/platform/routes.hpp"
#include "formats/platform/simgrid_units.hpp"
#include "formats/readers.hpp"
#include "formats/syntax/xml_document.hpp"

namespace weft::formats {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Puts `_` for each character that a node's name cannot hold.
std::string as_node_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; },
      '_');
  return name;
}

class SimGridReader {
 public:
  SimGridReader(std::string_view text, const std::string& source) : xml_(text, source) {}

  Platform read() && {
    const pugi::xml_node root = xml_.root();
    if (tag_of(root) != "platform")
      throw xml_.error(root, "this XML is not a SimGrid platform, which starts with <platform>");
    const std::vector<pugi::xml_node> elements = contents_of_all_zones();
    for (const pugi::xml_node element : elements) with_location_of(element, [&] { read_part(element); });
    for (const pugi::xml_node element : elements) {
      if (is_among(tag_of(element), {"route", "zoneRoute", "ASroute"}))
        with_location_of(element, [&] { read_route(element); });
    }
    if (platform_.nodes.empty()) throw xml_.error(root, "no hosts that can compute");
    const std::vector<NodeId> connected = routes_.connect(platform_);
    std::vector<std::string> cut_off;
    for (const NodeId node : platform_.nodes.ids()) {
      if (!std::ranges::binary_search(connected, node)) cut_off.push_back(platform_.nodes[node].name);
    }
    if (cut_off.empty()) return std::move(platform_);
    Platform rest = platform_.subset(connected);
    rest.warnings.emplace_back(
        xml_.error(root, "no route leads to these hosts, so they are left out: " + compress_hostlist(cut_off))
            .what());
    return rest;
  }

 private:
  template <class Read>
  void with_location_of(pugi::xml_node element, Read read) const try {
    read();
  } catch (const FileError&) {
    throw;
  } catch (const InputError& mistake) {
    throw xml_.error(element, mistake.what());
  }

  /// Returns the elements in the file's order.
  std::vector<pugi::xml_node> contents_of_all_zones() const {
    std::vector<pugi::xml_node> contents;
    for (std::vector next{xml_.root().first_child()}; !next.empty();) {
      const pugi::xml_node element = std::exchange(next.back(), next.back().next_sibling());
      if (element.empty()) {
        next.pop_back();
      } else if (!is_among(tag_of(element), {"zone", "AS"})) {
        contents.push_back(element);
      } else if (next.size() < limits::kNesting) {
        next.push_back(element.first_child());
      } else {
        throw xml_.error(element, fmt::format("nested deeper than the limit of {} levels", limits::kNesting));
      }
    }
    return contents;
  }

  void read_part(pugi::xml_node element) {
    const std::string_view tag = tag_of(element);
    if (tag == "host") read_host(element);
    if (tag == "cluster") read_cluster(element);
    if (tag == "router") name_point(std::string(xml_.required(element, "id")), routes_.add_point());
    if (tag == "link") links_[xml_.required(element, "id")] = route_of(element, "bandwidth", "latency");
    if (is_among(tag, {"cabinet", "peer", "host_link", "backbone", "include"}) || tag.starts_with("bypass")) {
      throw InputError(
          fmt::format("weft does not read <{}>; describe it with hosts, clusters and routes", tag));
    }
  }

  Route route_of(pugi::xml_node element, const char* bandwidth, const char* latency) const {
    return {{simgrid::parse_rate(xml_.required(element, bandwidth)),
             simgrid::parse_time(element.attribute(latency).as_string("0"))}};
  }

  Node node_of(pugi::xml_node element) const {
    const std::vector<std::string> speeds = split(xml_.required(element, "speed", "power"), ',');
    const std::size_t state =
        parse_count(element.attribute("pstate").as_string("0"), 0, static_cast<int>(speeds.size()) - 1);
    const std::string_view speed = speeds[state];
    Node node{.speed = simgrid::parse_flops(speed.substr(speed.starts_with(' ') ? 1 : 0)) / kFlopsAtSpeedOne};
    node.capacity.cores = parse_count(element.attribute("core").as_string("1"), 1, limits::kCores);
    return node;
  }

  void name_point(const std::string& name, RouteMap::Point point) {
    if (!points_.emplace(as_node_name(name), point).second)
      throw InputError(fmt::format("'{}' is repeated", name));
  }

  NodeId add_node(Node node, const std::string& name) {
    if (platform_.nodes.size() == limits::kNodes)
      throw InputError(fmt::format("past the limit of {} nodes", limits::kNodes));
    node.name = as_node_name(name);
    return platform_.nodes.add(std::move(node));
  }

  void read_host(pugi::xml_node host) {
    const std::string name(xml_.required(host, "id"));
    const RouteMap::Point point = routes_.add_point();
    name_point(name, point);
    // Platforms converted from OptorSim write their routers as hosts of one flop a second.
    const Node node = node_of(host);
    if (node.speed * kFlopsAtSpeedOne > 1.5)
      routes_.add_group({.nodes = {add_node(node, name)}, .point = point});
  }

  void read_cluster(pugi::xml_node cluster) {
    if (const std::string_view shape = cluster.attribute("topology").as_string("FLAT"); shape != "FLAT") {
      throw InputError(fmt::format("weft reads flat clusters, not {}", shape));
    }
    const Route own = route_of(cluster, "bw", "lat");
    const Route backbone =
        cluster.attribute("bb_bw").empty() ? Route() : route_of(cluster, "bb_bw", "bb_lat");
    RouteMap::Group group{
        .point = routes_.add_point(), .to_point = own.then(backbone), .within = own.then(backbone).then(own)};
    const auto full_name = [&](std::string_view middle) {
      return fmt::format("{}{}{}", cluster.attribute("prefix").value(), middle,
                         cluster.attribute("suffix").value());
    };
    const std::string id(xml_.required(cluster, "id"));
    name_point(cluster.attribute("router_id").as_string(full_name(id + "_router").c_str()), group.point);
    const Node node = node_of(cluster);
    for (const std::string& number :
         expand_hostlist(fmt::format("[{}]", xml_.required(cluster, "radical")), limits::kNodes)) {
      name_point(full_name(number), group.point);
      group.nodes.push_back(add_node(node, full_name(number)));
    }
    routes_.add_group(std::move(group));
  }

  void read_route(pugi::xml_node element) {
    const auto end_of = [&](const char* gateway, const char* host) {
      const std::string name(xml_.required(element, tag_of(element) == "route" ? host : gateway));
      const auto point = points_.find(as_node_name(name));
      if (point == points_.end()) throw InputError(fmt::format("unknown host or router '{}'", name));
      return point->second;
    };
    Route route;
    std::size_t links = 0;
    for (const pugi::xml_node step : element.children("link_ctn")) {
      const auto link = links_.find(xml_.required(step, "id"));
      if (link == links_.end())
        throw xml_.error(step, fmt::format("unknown link '{}'", xml_.required(step, "id")));
      route = route.then(link->second);
      ++links;
    }
    // Where every route is listed, the listed one must win however many links it has.
    const bool is_listed = std::string_view(element.parent().attribute("routing").value()) == "Full";
    routes_.add_route(end_of("gw_src", "src"), end_of("gw_dst", "dst"), route, is_listed ? 1 : links);
  }

  XmlDocument xml_;
  Platform platform_;
  RouteMap routes_;
  std::unordered_map<std::string, RouteMap::Point> points_;
  std::unordered_map<std::string_view, Route> links_;
};

}  // namespace

Platform parse_simgrid(std::string_view text, const std::string& source) {
  return SimGridReader(text, source).read();
}

}  // namespace weft::formats
