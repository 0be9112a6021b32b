#include "weft/formats/platform_yaml.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "weft/formats/yaml_value.hpp"
#include "weft/model/hostlist.hpp"
#include "weft/model/limits.hpp"
#include "weft/model/suggest.hpp"

namespace weft {
namespace {

using NodesByName = std::unordered_map<std::string, NodeId>;

std::vector<std::string> read_node_names(const YamlValue& value) {
  auto names = value.as([](std::string_view text) { return expand_hostlist(text, limits::kNodes); });
  if (names.empty()) throw value.error("a node's name cannot be empty");
  return names;
}

double parse_speed(std::string_view text) {
  const double speed = parse_number(text);
  if (speed < 1e-9 || speed > 1e15) throw InputError(fmt::format("'{}' is not between 1e-9 and 1e15", text));
  return speed;
}

Node read_node(const YamlValue& map) {
  const YamlFields fields(
      map, {"cores", "speed", "memory", "gpus", "features", "price", "failure_rate", "topology"});
  const auto count = [](const YamlValue& value, int least) {
    return value.as([=](std::string_view text) { return parse_count(text, least, limits::kCores); });
  };
  Node node;
  if (const auto value = fields["cores"]) node.capacity.cores = count(*value, 1);
  if (const auto value = fields["memory"]) node.capacity.memory = value->as(parse_memory);
  if (const auto value = fields["speed"]) node.speed = value->as(parse_speed);
  if (const auto value = fields["gpus"]) node.capacity.gpus = count(*value, 0);
  if (const auto value = fields["price"]) node.price_per_hour = value->as(parse_number);
  if (const auto value = fields["failure_rate"]) node.failures_per_hour = value->as(parse_number);
  if (const auto value = fields["topology"]) node.topology = value->text();
  if (const auto value = fields["features"]) {
    for (const YamlValue& feature : value->items()) node.features.emplace_back(feature.text());
  }
  return node;
}

/// A latency of plain 0 is the same in every unit.
Seconds parse_latency(std::string_view text) { return text == "0" ? Seconds{0} : parse_duration(text); }

Connection read_connection(const YamlFields& fields, Connection connection) {
  if (const auto value = fields["bandwidth"]) connection.bandwidth = value->as(parse_bandwidth);
  if (const auto value = fields["latency"]) connection.latency = value->as(parse_latency);
  return connection;
}

std::vector<NodeId> read_link_side(const YamlValue& side, const Platform& platform, const NodesByName& ids) {
  std::vector<NodeId> nodes;
  for (const std::string& name : read_node_names(side)) {
    const auto found = ids.find(name);
    if (found == ids.end()) {
      std::vector<std::string_view> known;
      for (const Node& node : platform.nodes) known.push_back(node.name);
      throw side.error(fmt::format("unknown node '{}'{}", name, suggestion(name, known)));
    }
    nodes.push_back(found->second);
  }
  return nodes;
}

Link read_link(const YamlValue& map, const Platform& platform, const NodesByName& ids) {
  const YamlFields fields(map, {"between", "bandwidth", "latency"});
  const auto between = fields["between"];
  const std::vector<YamlValue> sides = between ? between->items() : std::vector<YamlValue>();
  if (sides.size() != 2) throw map.error("a link needs two ends, as in between: [\"old[01-08]\", gpu1]");
  return {read_link_side(sides[0], platform, ids), read_link_side(sides[1], platform, ids),
          read_connection(fields, platform.network)};
}

NodesByName read_nodes(const YamlValue& map, Platform& platform) {
  NodesByName ids;
  for (const auto& [names, description] : map.entries("node")) {
    Node node = read_node(description);
    for (const std::string& name : read_node_names(names)) {
      if (ids.size() == limits::kNodes)
        throw names.error(fmt::format("past the limit of {} nodes", limits::kNodes));
      node.name = name;
      if (!ids.emplace(name, platform.nodes.add(node)).second) {
        throw names.error(fmt::format("node '{}' is repeated", name));
      }
    }
  }
  return ids;
}

}  // namespace

Platform parse_platform_yaml(std::string_view bytes, const std::string& source) {
  const YamlDocument document = parse_yaml(bytes, source);
  const YamlValue root = YamlValue::root(document);
  const YamlFields fields(root, {"network", "nodes", "links"});

  Platform platform;
  if (const auto value = fields["network"])
    platform.network = read_connection({*value, {"bandwidth", "latency"}}, {});
  const auto nodes = fields["nodes"];
  const NodesByName ids = nodes ? read_nodes(*nodes, platform) : NodesByName();
  if (ids.empty())
    throw nodes.value_or(root).error("no nodes; start with 'nodes: {n1: {cores: 4, speed: 1}}'");
  if (const auto links = fields["links"]) {
    for (const YamlValue& link : links->items()) platform.links.push_back(read_link(link, platform, ids));
  }
  return platform;
}

}  // namespace weft
