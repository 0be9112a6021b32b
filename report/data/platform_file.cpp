#include "report/data/platform_file.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "report/data/json_text.hpp"

namespace weft::report {
namespace {

Json describe(const Connection& connection) {
  return {{"bandwidth", to_text(connection.bandwidth)}, {"latency", to_text(connection.latency)}};
}

Json describe(const Node& node) {
  Json entry{{"cores", node.capacity.cores}, {"speed", parse_number(fmt::format("{:.3g}", node.speed))}};
  if (node.capacity.memory != kUnlimitedMemory) {
    entry["memory"] = fmt::format("{}M", node.capacity.memory.count / Bytes::mebibytes(1).count);
  }
  if (node.capacity.gpus > 0) entry["gpus"] = node.capacity.gpus;
  if (!node.features.empty()) entry["features"] = node.features;
  if (node.tariff) entry["price"] = node.price_per_hour();
  if (node.billing != Billing{})
    entry["billing"] = {{"step", fmt::format("{}s", node.billing.step.count())},
                        {"minimum", fmt::format("{}s", node.billing.minimum.count())}};
  if (node.failures_per_hour > 0) entry["failure_rate"] = node.failures_per_hour;
  if (!node.topology.empty()) entry["topology"] = node.topology;
  return entry;
}

Json describe(const Platform& platform) {
  const auto names = [&](const std::vector<NodeId>& side) {
    std::vector<std::string> list;
    list.reserve(side.size());
    for (const NodeId node : side) list.push_back(platform.nodes[node].name);
    return compress_hostlist(list);
  };
  Json document{{"network", describe(platform.network)}};
  for (const Node& node : platform.nodes) document["nodes"][node.name] = describe(node);
  for (const Link& link : platform.links) {
    Json entry{{"between", Json::array({names(link.from), names(link.to)})}};
    entry.update(describe(link.connection));
    document["links"].push_back(entry);
  }
  return document;
}

/// JSON values are valid YAML too. Only quantities with units are written without quotes.
std::string flow_map(const Json& map) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : map.items()) {
    const bool is_measure = key == "bandwidth" || key == "latency" || key == "memory";
    pairs.push_back(fmt::format("{}: {}", key, is_measure ? value.get<std::string>() : dump(value, -1)));
  }
  return fmt::format("{{{}}}", fmt::join(pairs, ", "));
}

}  // namespace

std::string platform_json(const Platform& platform) { return dump(describe(platform)) + "\n"; }

std::string platform_yaml(const Platform& platform) {
  const Json document = describe(platform);
  std::string text = fmt::format("network: {}\nnodes:\n", flow_map(document["network"]));
  for (const auto& [name, node] : document["nodes"].items())
    text += fmt::format("  {}: {}\n", name, flow_map(node));
  if (!platform.links.empty()) text += "links:\n";
  for (const Json& link : document.value("links", Json::array()))
    text += fmt::format("  - {}\n", flow_map(link));
  return text;
}

}  // namespace weft::report
