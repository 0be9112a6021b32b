#include "formats/platform/platform_yaml.hpp"

#include <map>

#include <fmt/core.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "formats/syntax/values.hpp"
#include "formats/syntax/yaml_value.hpp"

namespace weft::formats {
namespace {

/// A cloud's name maps to all its machine types.
using NodesByName = std::map<std::string, std::vector<NodeId>>;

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

double parse_hourly(std::string_view text) {
  const double rate = parse_number(text);
  if (rate > 1e12) throw InputError(fmt::format("'{}' is more than 1e12", text));
  return rate;
}

/// Reads the keys that a cloud's types, or all of a platform's nodes, may share.
void read_shared_keys(const YamlFields& fields, Node& node) {
  if (const auto value = fields["failure_rate"]) node.failures_per_hour = value->as(parse_hourly);
  if (const auto map = fields["billing"]) {
    const YamlFields rule(*map, {"step", "minimum"});
    if (const auto value = rule["step"]) node.billing.step = value->as(parse_duration_or_zero);
    if (const auto value = rule["minimum"]) node.billing.minimum = value->as(parse_duration_or_zero);
  }
}

Node read_node(const YamlValue& map, Node node) {
  const YamlFields fields(map, {"cores", "speed", "memory", "gpus", "resources", "features", "price",
                                "billing", "failure_rate", "topology"});
  read_shared_keys(fields, node);
  if (const auto value = fields["cores"]) node.capacity.cores = read_count(*value, 1, limits::kCores);
  if (const auto value = fields["memory"]) node.capacity.memory = value->as(parse_memory);
  if (const auto value = fields["speed"]) node.speed = value->as(parse_speed);
  if (const auto value = fields["gpus"]) node.capacity.gpus = read_count(*value, 0, limits::kCores);
  if (const auto value = fields["price"]) node.tariff = Tariff{.per_node = value->as(parse_hourly)};
  if (const auto value = fields["topology"]) node.topology = value->text();
  if (const auto value = fields["resources"]) {
    Supplies& supplies = node.supplies.emplace();
    for (const auto& [name, count] : value->entries("resource"))
      supplies[std::string(name.text())] = {count.as(parse_gres_count)};
  }
  if (const auto value = fields["features"]) {
    for (const YamlValue& feature : value->items()) node.features.emplace_back(feature.text());
  }
  return node;
}

Connection read_connection(const YamlFields& fields, Connection connection) {
  if (const auto value = fields["bandwidth"]) connection.bandwidth = value->as(parse_bandwidth);
  if (const auto value = fields["latency"]) connection.latency = value->as(parse_duration_or_zero);
  return connection;
}

std::vector<NodeId> read_link_side(const YamlValue& side, const NodesByName& ids) {
  std::vector<NodeId> nodes;
  for (const std::string& name : read_node_names(side)) {
    const auto found = ids.find(name);
    if (found == ids.end()) {
      std::vector<std::string_view> known;
      for (const auto& entry : ids) known.push_back(entry.first);
      throw side.error(fmt::format("unknown node '{}'{}", name, suggestion(name, known)));
    }
    nodes.insert(nodes.end(), found->second.begin(), found->second.end());
  }
  return nodes;
}

Link read_link(const YamlValue& map, const Platform& platform, const NodesByName& ids) {
  const YamlFields fields(map, {"between", "bandwidth", "latency"});
  const auto between = fields["between"];
  const std::vector<YamlValue> sides = between ? between->items() : std::vector<YamlValue>();
  if (sides.size() != 2) throw map.error("a link needs two ends, as in between: [\"old[01-08]\", gpu1]");
  return {read_link_side(sides[0], ids), read_link_side(sides[1], ids),
          read_connection(fields, platform.network)};
}

std::vector<NodeId> read_nodes(const YamlValue& map, const Node& shared, Platform& platform,
                               NodesByName& ids) {
  std::vector<NodeId> added;
  for (const auto& [names, keys] : map.entries(shared.is_rented() ? "type" : "node")) {
    Node node = read_node(keys, shared);
    if (node.is_rented() && !node.tariff) throw names.error("a machine type needs a price, by the hour");
    for (const std::string& name : read_node_names(names)) {
      if (platform.nodes.size() == limits::kNodes)
        throw names.error(fmt::format("past the limit of {} nodes", limits::kNodes));
      node.name = node.is_rented() ? node.cloud + "/" + name : name;
      added.push_back(platform.nodes.add(node));
      if (!ids.emplace(node.name, std::vector{added.back()}).second)
        throw names.error(fmt::format("node '{}' is repeated", node.name));
    }
  }
  return added;
}

void read_cloud(const YamlEntry& cloud, Node shared, Platform& platform, NodesByName& ids) {
  const YamlFields fields(cloud.value, {"types", "billing", "failure_rate", "bandwidth", "latency"});
  shared.cloud = cloud.key.text();
  if (!shared.is_rented()) throw cloud.key.error("a cloud's name cannot be empty");
  shared.features = {shared.cloud};
  read_shared_keys(fields, shared);
  const auto map = fields["types"];
  const std::vector<NodeId> types = map ? read_nodes(*map, shared, platform, ids) : std::vector<NodeId>();
  if (types.empty())
    throw cloud.key.error("a cloud needs types, as in 'types: {small: {speed: 1, price: 0.05}}'");
  if (!ids.emplace(shared.cloud, types).second)
    throw cloud.key.error(fmt::format("'{}' is already the name of a node", shared.cloud));
  platform.links.push_back({types, types, read_connection(fields, platform.network)});
}

}  // namespace

Platform parse_platform_yaml(std::string_view bytes, const std::string& source) {
  const YamlDocument document = parse_yaml(bytes, source);
  const YamlValue root = YamlValue::root(document);
  const YamlFields fields(root, {"network", "nodes", "clouds", "links", "billing", "failure_rate"});

  Platform platform;
  if (const auto value = fields["network"])
    platform.network = read_connection({*value, {"bandwidth", "latency"}}, {});
  Node shared;
  read_shared_keys(fields, shared);
  NodesByName ids;
  const auto nodes = fields["nodes"];
  if (nodes) read_nodes(*nodes, shared, platform, ids);
  if (const auto clouds = fields["clouds"]) {
    for (const YamlEntry& cloud : clouds->entries("cloud")) read_cloud(cloud, shared, platform, ids);
  }
  if (ids.empty())
    throw nodes.value_or(root).error("no nodes; start with 'nodes: {n1: {cores: 4, speed: 1}}'");
  if (const auto links = fields["links"]) {
    for (const YamlValue& link : links->items()) platform.links.push_back(read_link(link, platform, ids));
  }
  return platform;
}

}  // namespace weft::formats
