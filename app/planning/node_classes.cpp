#include "app/planning/node_classes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "app/planning/cluster_nodes.hpp"
#include "planner/model/needs.hpp"

namespace weft::app {
namespace {

/// What the workflow asks of nodes.
struct Distinctions {
  explicit Distinctions(const Workflow& workflow) : are_all_features(may_gain_steps(workflow)) {
    for (const Step& step : workflow.steps) {
      required.insert(step.constraint.features.begin(), step.constraint.features.end());
      for (const auto& [place, time] : step.estimate.by_place) places.insert(place);
      memories.push_back(step.needs.memory);
    }
    sort_and_drop_repeats(memories);
  }

  Node reduced(Node node) const {
    std::erase_if(node.features, [&](const std::string& feature) {
      return feature.starts_with(partition_feature("")) ||
             !(are_all_features || required.contains(feature) || places.contains(feature));
    });
    // An estimate for a node's name must find the node that stands for it.
    if (places.contains(node.name)) node.features.push_back(node.name);
    // A job that does not name the type could get any of a node's GPUs.
    if (node.supplies) {
      std::erase_if(*node.supplies, [&](const auto& entry) {
        return !entry.first.starts_with(kGpuTypePrefix) || entry.second.count < node.capacity.gpus;
      });
    }
    return node;
  }

  /// Nodes of one model often differ a little in their memory.
  auto traits_of(const Node& node) const {
    const Resources& has = node.capacity;
    return std::tuple(has.gpus, has.cores, std::lround(std::log2(static_cast<double>(has.memory.count)) * 4),
                      std::ranges::upper_bound(memories, has.memory) - memories.begin(), node.features,
                      node.supplies);
  }

  bool are_all_features;
  std::set<std::string> required;
  std::set<std::string> places;
  std::vector<Bytes> memories;
};

}  // namespace

std::vector<NodeClass> classes_in(const slurm::Candidates& candidates, const Platform& known,
                                  const Workflow& workflow) {
  // Each further class narrows a job's choice of nodes, so it takes a clear difference.
  constexpr double kFaster = 1.3;
  const Distinctions distinctions(workflow);
  std::map<std::string_view, const Node*> by_name;
  for (const Node& node : known.nodes) by_name.emplace(node.name, &node);
  std::map<decltype(distinctions.traits_of({})), std::vector<Node>> alike;
  for (const Node& offered : candidates.platform.nodes) {
    if (!by_name.contains(offered.name)) continue;
    Node node = distinctions.reduced(*by_name.at(offered.name));
    node.capacity = least_of(node.capacity, offered.capacity);
    alike[distinctions.traits_of(node)].push_back(std::move(node));
  }

  std::vector<NodeClass> classes;
  for (auto& [traits, nodes] : alike) {
    std::ranges::stable_sort(nodes, {}, &Node::speed);
    double slowest = 0;
    for (const Node& node : nodes) {
      if (node.speed > slowest * kFaster) {
        slowest = node.speed;
        classes.push_back({node});
      }
      NodeClass& own = classes.back();
      own.names.push_back(node.name);
      own.example.capacity = least_of(own.example.capacity, node.capacity);
      own.example.speed += (node.speed - own.example.speed) / static_cast<double>(own.names.size());
    }
  }
  for (NodeClass& each : classes) {
    std::ranges::sort(each.names);
    std::ranges::copy_if(each.example.features, std::back_inserter(each.required),
                         [&](const std::string& feature) { return distinctions.required.contains(feature); });
    each.example.features.push_back(partition_feature(candidates.partition.name));
  }
  return classes;
}

NodeClass joined_for(const Step& step, const std::vector<NodeClass>& classes) {
  NodeClass all;
  for (const NodeClass& one : classes) {
    if (!can_hold(one.example, step)) continue;
    if (all.names.empty()) all = {one.example, {}, one.required};
    all.names.insert(all.names.end(), one.names.begin(), one.names.end());
    all.example.capacity = least_of(all.example.capacity, one.example.capacity);
    all.example.speed = std::min(all.example.speed, one.example.speed);
    for (std::vector<std::string>* const features : {&all.example.features, &all.required})
      std::erase_if(*features, [&](const std::string& any) {
        return std::ranges::count(one.example.features, any) == 0;
      });
    if (all.example.supplies != one.example.supplies) all.example.supplies.emplace();
  }
  std::ranges::sort(all.names);
  return all;
}

}  // namespace weft::app
