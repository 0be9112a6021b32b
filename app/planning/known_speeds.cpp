#include "app/planning/known_speeds.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "app/workflow/input_files.hpp"
#include "base/hostlist.hpp"
#include "report/data/platform_file.hpp"
#include "runtime/store/probe_cache.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_files.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/network.hpp"

namespace weft::app {

namespace {

os::Path site_platform_file() { return slurm::site_folder() / "weft-platform.yaml"; }

Platform site_platform(Observer& observer) {
  std::error_code unreadable;
  return std::filesystem::exists(site_platform_file(), unreadable)
             ? load_nodes(site_platform_file(), observer)
             : Platform{};
}

/// Copies what no probe can measure: prices, billing rules and failure rates.
void take_prices(const Platform& from, Platform& platform) {
  std::map<std::string_view, const Node*> by_name;
  for (const Node& node : from.nodes) by_name.emplace(node.name, &node);
  for (Node& node : platform.nodes) {
    if (!by_name.contains(node.name)) continue;
    const Node& stated = *by_name.at(node.name);
    if (stated.tariff) node.tariff = stated.tariff;
    node.billing = stated.billing;
    node.failures_per_hour = stated.failures_per_hour;
  }
}

/// Gives each node's best connection.
PerNode<Connection> interfaces_in(const Platform& platform) {
  PerNode<Connection> interfaces(platform.nodes.size(), platform.network);
  if (platform.links.empty()) return interfaces;
  const Network network(platform, {});
  for (const NodeId node : platform.nodes.ids()) {
    std::optional<Wire> best;
    for (const NodeId other : platform.nodes.ids()) {
      if (other != node && (!best || network.wire(node, other).seconds_per_byte < best->seconds_per_byte))
        best = network.wire(node, other);
    }
    if (best) interfaces[node] = {{1 / best->seconds_per_byte}, Seconds(best->seconds_per_file)};
  }
  return interfaces;
}

ProbeCache known_nodes(const std::string& cluster, const Platform& site) {
  ProbeCache cache(cluster);
  const PerNode<Connection> interfaces = interfaces_in(site);
  for (const NodeId node : site.nodes.ids())
    cache.note(site.nodes[node].name, site.nodes[node], interfaces[node]);
  return cache;
}

}  // namespace

os::Path add_to_site_platform(const Platform& measured, Observer& observer) {
  Platform all;
  PerNode<Connection> interfaces;
  std::map<std::string, std::pair<Node, Connection>> by_name;
  for (const Platform& platform : {site_platform(observer), measured}) {
    const PerNode<Connection> own = interfaces_in(platform);
    for (const NodeId node : platform.nodes.ids())
      by_name[platform.nodes[node].name] = {platform.nodes[node], own[node]};
  }
  for (const auto& [name, known] : by_name) {
    all.nodes.add(known.first);
    interfaces.add(known.second);
  }
  all.connect(interfaces);
  take_prices(site_platform(observer), all);
  os::replace_file(site_platform_file(), report::platform_yaml(all));
  using std::filesystem::perms;
  std::filesystem::permissions(site_platform_file(), perms::group_read | perms::others_read,
                               std::filesystem::perm_options::add);
  return site_platform_file();
}

ProbeCache known_nodes(const std::string& cluster, Observer& observer) {
  return known_nodes(cluster, site_platform(observer));
}

std::string recall_speeds(const std::string& cluster, Platform& recorded, Observer& observer) {
  const Platform site = site_platform(observer);
  const ProbeCache cache = known_nodes(cluster, site);
  cache.apply_to(recorded);
  take_prices(site, recorded);
  const auto unknown = static_cast<std::size_t>(
      std::ranges::count_if(recorded.nodes, [&](const Node& node) { return !cache.knows(node.name); }));
  if (unknown == 0) return {};
  if (unknown == recorded.nodes.size()) {
    return "no node has been measured yet, so this uses Slurm's node records and takes every speed as 1; a "
           "run measures its nodes and plans again";
  }
  return fmt::format(
      "{} of {} not been measured yet; for those this uses Slurm's node records and the others' mean speed",
      unknown, counted(recorded.nodes.size(), "node") + (unknown == 1 ? " has" : " have"));
}

std::string add_speeds(Platform& platform, const os::Path& platform_file, Observer& observer) {
  if (platform_file.empty()) return recall_speeds(slurm::setting("ClusterName"), platform, observer);
  platform = as_stated(platform, load_nodes(platform_file, observer), MissingNodes::leave_out);
  return {};
}

void save_or_warn(const ProbeCache& cache, Observer& observer) {
  try {
    cache.save();
  } catch (const std::system_error& failure) {
    observer.on_notice(fmt::format("the measurements will not be remembered: {}", failure.what()));
  }
}

Platform as_stated(const Platform& recorded, const Platform& stated, MissingNodes missing) {
  std::vector<NodeId> found;
  std::vector<const Node*> records;
  std::vector<std::string> absent;
  for (const Node& node : recorded.nodes) {
    if (const auto id = stated.find(node.name)) {
      found.push_back(*id);
      records.push_back(&node);
    } else {
      absent.push_back(node.name);
    }
  }
  if (found.empty() || (missing == MissingNodes::refuse && !absent.empty())) {
    throw InputError("the platform file does not describe " + compress_hostlist(absent));
  }
  Platform platform = stated.subset(found);
  for (const NodeId id : platform.nodes.ids()) {
    Node& node = platform.nodes[id];
    const Node& record = *records[index_of(id)];
    if (node.capacity.gpus == 0) node.capacity.gpus = record.capacity.gpus;
    node.capacity = least_of(node.capacity, record.capacity);
    if (!node.tariff) node.tariff = record.tariff;
    node.supplies = record.supplies;
    std::ranges::copy(record.features, std::back_inserter(node.features));
    sort_and_drop_repeats(node.features);
  }
  return platform;
}

}  // namespace weft::app
