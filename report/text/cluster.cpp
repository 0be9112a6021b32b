#include "report/text/cluster.hpp"

#include <map>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "report/data/json_text.hpp"
#include "report/text/table.hpp"

namespace weft::report {
namespace {

struct PartitionTotals {
  PartitionTotals(const ClusterInfo& cluster, const PartitionInfo& partition) {
    for (const NodeInfo& node : cluster.nodes) {
      if (std::ranges::count(node.partitions, partition.name) == 0) continue;
      nodes.push_back(node.name);
      cores += node.capacity.cores;
      free_cores += node.free_cores;
    }
  }

  std::vector<std::string> nodes;
  int cores = 0;
  int free_cores = 0;
};

std::vector<Row> partition_rows(const ClusterInfo& cluster) {
  std::vector<Row> rows{{"PARTITION", "STATE", "TIME LIMIT", "CORES", "FREE", "NODES"}};
  for (const PartitionInfo& partition : cluster.partitions) {
    const PartitionTotals totals(cluster, partition);
    rows.push_back({partition.name + (partition.is_default ? " (default)" : ""), partition.state,
                    partition.max_time ? to_text(*partition.max_time) : "none", std::to_string(totals.cores),
                    std::to_string(totals.free_cores), compress_hostlist(totals.nodes)});
  }
  return rows;
}

std::vector<Row> node_rows(const ClusterInfo& cluster) {
  std::map<Row, std::vector<std::string>> alike;
  for (const NodeInfo& node : cluster.nodes) {
    alike[{node.state, std::to_string(node.capacity.cores), std::to_string(node.free_cores),
           node.capacity.memory == kUnlimitedMemory ? "-" : to_text(node.capacity.memory),
           std::to_string(node.capacity.gpus), node.speed ? fmt::format("{:.2g}", *node.speed) : "-",
           fmt::to_string(fmt::join(node.features, ","))}]
        .push_back(node.name);
  }
  std::vector<Row> rows;
  for (const auto& [cells, names] : alike) {
    Row& row = rows.emplace_back(cells);
    row.insert(row.begin(), compress_hostlist(names));
  }
  std::ranges::sort(rows);
  rows.insert(rows.begin(), {"NODES", "STATE", "CORES", "FREE", "MEMORY", "GPUS", "SPEED", "FEATURES"});
  return rows;
}

}  // namespace

std::string cluster_text(const ClusterInfo& cluster) {
  return table(partition_rows(cluster)) + "\n" + table(node_rows(cluster));
}

std::string cluster_json(const ClusterInfo& cluster) {
  Json partitions = Json::array();
  for (const PartitionInfo& partition : cluster.partitions) {
    const PartitionTotals totals(cluster, partition);
    partitions.push_back({{"name", partition.name},
                          {"default", partition.is_default},
                          {"state", partition.state},
                          {"max_seconds", partition.max_time ? Json(partition.max_time->count()) : Json()},
                          {"max_nodes", partition.max_nodes ? Json(*partition.max_nodes) : Json()},
                          {"cores", totals.cores},
                          {"free_cores", totals.free_cores},
                          {"nodes", totals.nodes}});
  }
  Json nodes = Json::array();
  for (const NodeInfo& node : cluster.nodes) {
    nodes.push_back({{"name", node.name},
                     {"partitions", node.partitions},
                     {"state", node.state},
                     {"usable", node.is_usable},
                     {"cores", node.capacity.cores},
                     {"free_cores", node.free_cores},
                     {"memory_bytes",
                      node.capacity.memory == kUnlimitedMemory ? Json() : Json(node.capacity.memory.count)},
                     {"gpus", node.capacity.gpus},
                     {"features", node.features},
                     {"speed", node.speed ? Json(*node.speed) : Json()}});
  }
  const std::string usual = cluster.default_partition();
  return dump({{"name", cluster.name},
               {"default_partition", usual.empty() ? Json() : Json(usual)},
               {"partitions", std::move(partitions)},
               {"nodes", std::move(nodes)}}) +
         "\n";
}

}  // namespace weft::report
