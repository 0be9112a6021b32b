#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/tariff.hpp"

namespace weft::slurm {

/// A partition's limits and defaults for one job. An empty value means that there is none.
struct Partition {
  /// Reads the default one if `name` is empty. Throws an InputError if there is no such partition.
  static Partition read(const std::string& name);
  /// Reads the partitions' own records, without the defaults of the cluster.
  static std::vector<Partition> read_all();
  /// Reads one line of `scontrol --oneliner show partition`.
  static Partition parse(std::string_view line);

  std::string name;
  bool is_default = false;
  std::string state;
  std::size_t min_nodes = 1;
  std::optional<std::size_t> max_nodes;
  std::optional<int> max_cores_per_node;
  std::optional<Bytes> max_memory_per_node;
  std::optional<Bytes> default_memory_per_node;
  std::optional<Bytes> default_memory_per_core;
  /// A job that names no time limit gets this one.
  std::optional<Seconds> default_time;
  std::optional<Seconds> max_time;
  /// This holds its TRESBillingWeights, as billing units an hour.
  Tariff tariff = kCoreHours;
};

}  // namespace weft::slurm
