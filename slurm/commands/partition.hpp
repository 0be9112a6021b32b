#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/tariff.hpp"

namespace weft::slurm {

/// A partition's AllowQos or DenyQos, or the same for accounts.
struct Admitted {
  bool admits(std::string_view name) const;

  std::vector<std::string> names;
  bool denies = true;
};

/// A partition's limits and defaults for one job. An empty value means that there is none.
struct Partition {
  /// Reads the default one if `name` is empty. Throws an InputError if there is no such partition. If the
  /// site keeps its partitions private, the result has only the name and the cluster's defaults.
  static Partition read(const std::string& name);
  /// Reads the partitions' own records, without the defaults of the cluster. It asks Slurm once a minute at
  /// most.
  static std::vector<Partition> read_all();
  /// Reads one line of `scontrol --oneliner show partition`.
  static Partition parse(std::string_view line);

  std::vector<std::string> node_names() const;

  std::string name;
  bool is_default = false;
  std::string state;
  std::size_t min_nodes = 1;
  std::optional<std::size_t> max_nodes;
  std::optional<int> max_cores_per_node;
  std::optional<Bytes> max_memory_per_node;
  /// Slurm adds cores to a job that asks for more.
  std::optional<Bytes> max_memory_per_core;
  std::optional<Bytes> default_memory_per_node;
  std::optional<Bytes> default_memory_per_core;
  /// A job that names no time limit gets this one.
  std::optional<Seconds> default_time;
  std::optional<Seconds> max_time;
  /// This holds its TRESBillingWeights, as billing units an hour.
  Tariff tariff = kCoreHours;
  /// The limits of this QOS hold for every job in the partition.
  std::string qos;
  Admitted admitted_qos;
  Admitted admitted_accounts;
  /// A job gets all cores and GPUs of its nodes, whatever it asks for.
  bool grants_whole_nodes = false;
  /// A job gets whole sockets, and else whole cores with all their threads.
  bool grants_whole_sockets = false;
  /// Its nodes, as a host list, and what they have together. Both are known even if the nodes are private.
  std::string nodes;
  Resources total{.cores = 0};
};

}  // namespace weft::slurm
