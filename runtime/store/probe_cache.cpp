#include "runtime/store/probe_cache.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/os/state_folder.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft {
namespace {

constexpr int kCacheVersion = 1;

}  // namespace

ProbeCache::ProbeCache(const std::string& cluster)
    : file_(state_folder() / "nodes" / (safe_name(cluster) + ".json")) {
  try {
    const auto stored = nlohmann::json::parse(os::read_file(file_));
    if (stored.at("version") != kCacheVersion) return;
    for (const auto& [name, node] : stored.at("nodes").items()) {
      const Connection interface{{node.value("bytes_per_second", 0.0)},
                                 Seconds(node.value("latency_seconds", 0.0))};
      const double speed = node.at("speed");
      if (speed <= 0) continue;
      nodes_[name] = {speed,
                      interface.bandwidth.bytes_per_second > 0 ? std::optional(interface) : std::nullopt,
                      node.value("slow_probes", 0), std::clamp(node.value("cpu_share", 1.0), 1e-3, 1.0)};
    }
  } catch (const std::exception&) {
    nodes_.clear();
  }
}

std::optional<double> ProbeCache::speed_of(const std::string& node) const {
  return knows(node) ? std::optional(nodes_.at(node).speed) : std::nullopt;
}

Hardware ProbeCache::hardware_of(const std::string& node) const {
  if (!knows(node)) return Hardware::unknown();
  return {.speed = nodes_.at(node).speed, .cpu_share = nodes_.at(node).cpu_share};
}

Seconds ProbeCache::age() const {
  std::error_code missing;
  const auto saved = std::filesystem::last_write_time(file_, missing);
  return missing ? Seconds::max() : std::chrono::file_clock::now() - saved;
}

void ProbeCache::apply_to(Platform& platform) const {
  double total_speed = 0;
  int known = 0;
  Connection typical = platform.network;
  for (const Node& node : platform.nodes) {
    if (!knows(node.name)) continue;
    total_speed += nodes_.at(node.name).speed;
    typical = nodes_.at(node.name).interface.value_or(typical);
    ++known;
  }
  if (known == 0) return;
  PerNode<Connection> interfaces;
  for (Node& node : platform.nodes) {
    const Measured measured =
        knows(node.name) ? nodes_.at(node.name) : Measured{.speed = total_speed / known};
    node.speed = measured.speed;
    node.cpu_share = measured.cpu_share;
    interfaces.add(measured.interface.value_or(typical));
  }
  platform.connect(interfaces);
}

void ProbeCache::ignore_transient_slowness(Platform& probed) {
  constexpr int kProbesToConfirm = 3;
  std::map<std::string, double> best_rates;
  for (const Node& node : probed.nodes) {
    double& best = best_rates[Hardware::of(node).processor];
    best = std::max(best, node.speed / node.cpu_share);
  }
  for (Node& node : probed.nodes) {
    const Hardware measured = Hardware::of(node);
    const Hardware fastest{measured.processor, best_rates[measured.processor] * node.cpu_share,
                           node.cpu_share};
    int& slow_probes = nodes_[node.name].slow_probes;
    slow_probes = measured.is_like(fastest) ? 0 : std::min(slow_probes + 1, kProbesToConfirm);
    if (slow_probes > 0 && slow_probes < kProbesToConfirm && measured.may_be(fastest))
      node.speed = fastest.speed;
  }
}

void ProbeCache::note(const std::string& name, const Node& node, const std::optional<Connection>& interface) {
  nodes_[name].speed = node.speed;
  nodes_[name].cpu_share = node.cpu_share;
  if (interface) nodes_[name].interface = interface;
}

void ProbeCache::save() const {
  nlohmann::json stored{{"version", kCacheVersion}, {"nodes", nlohmann::json::object()}};
  for (const auto& [name, measured] : nodes_) {
    nlohmann::json& node = stored["nodes"][name];
    node["speed"] = measured.speed;
    node["slow_probes"] = measured.slow_probes;
    node["cpu_share"] = measured.cpu_share;
    if (!measured.interface) continue;
    node["bytes_per_second"] = measured.interface->bandwidth.bytes_per_second;
    node["latency_seconds"] = measured.interface->latency.count();
  }
  std::filesystem::create_directories(file_.parent_path());
  os::replace_file(file_, stored.dump(1) + "\n");
}

}  // namespace weft
