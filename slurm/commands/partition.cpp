#include "slurm/commands/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/stopwatch.hpp"
#include "base/quantity.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

/// Gives nothing for UNLIMITED, NONE and zero.
std::optional<int> positive_number(const std::string& text) {
  const auto number = static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
  return number > 0 ? std::optional(number) : std::nullopt;
}

std::optional<Bytes> mebibytes_in(const std::string& text) {
  const auto number = positive_number(text);
  return number ? std::optional(Bytes::mebibytes(*number)) : std::nullopt;
}

// Memory's weight is for one of its unit, which is M if it has none.
constexpr auto kMemoryUnits =
    std::to_array<Unit>({{"k", 0x1p20}, {"m", 0x1p10}, {"g", 1}, {"t", 0x1p-10}, {"p", 0x1p-20}});
constexpr UnitTable kUnitsPerGibibyte{.units = kMemoryUnits, .bare = 0x1p10};

/// Reads weights such as CPU=1.0,Mem=0.25G,GRES/gpu=2. Every kind of GPU gets the price of the dearest.
Tariff tariff_in(const std::string& weights) {
  if (weights.empty() || weights == "(null)") return kCoreHours;
  Tariff tariff;
  for (const std::string& entry : split(in_lower_case(weights), ',')) {
    const std::string name = entry.substr(0, entry.find('='));
    std::string_view value = std::string_view(entry).substr(std::min(name.size() + 1, entry.size()));
    const double weight = take_number(value).value_or(0);
    if (name == "cpu") tariff.per_core = weight;
    if (name == "node") tariff.per_node = weight;
    if (name == "mem")
      tariff.per_gibibyte = weight * kUnitsPerGibibyte.factor_of(value.substr(0, 1)).value_or(0);
    if (name == "gres/gpu" || name.starts_with("gres/gpu:"))
      tariff.per_gpu = std::max(tariff.per_gpu, weight);
  }
  return tariff;
}

Admitted admitted_in(std::map<std::string, std::string>& fields, const std::string& what) {
  const std::string& allowed = fields["Allow" + what];
  const bool denies = allowed.empty() || allowed == "ALL";
  return {split(in_lower_case(denies ? fields["Deny" + what] : allowed), ','), denies};
}

/// Reads a list such as cpu=8,mem=7.50G,node=2,gres/gpu=1.
Resources total_in(const std::string& list) {
  Resources total{.cores = 0};
  for (const std::string& entry : split(in_lower_case(list), ',')) {
    std::string_view value = std::string_view(entry).substr(entry.find('=') + 1);
    const double number = take_number(value).value_or(0);
    if (entry.starts_with("cpu=")) total.cores = static_cast<int>(number);
    if (entry.starts_with("gres/gpu=")) total.gpus = static_cast<int>(number);
    if (entry.starts_with("mem="))
      total.memory.count =
          std::llround(number * 0x1p30 / kUnitsPerGibibyte.factor_of(value).value_or(0x1p10));
  }
  return total;
}

bool are_private() { return setting("PrivateData").find("partitions") != std::string::npos; }

Partition with_cluster_defaults(Partition partition) {
  if (!partition.default_memory_per_node && !partition.default_memory_per_core) {
    partition.default_memory_per_node = mebibytes_in(setting("DefMemPerNode"));
    partition.default_memory_per_core = mebibytes_in(setting("DefMemPerCPU"));
  }
  if (!partition.max_memory_per_node && !partition.max_memory_per_core) {
    partition.max_memory_per_node = mebibytes_in(setting("MaxMemPerNode"));
    partition.max_memory_per_core = mebibytes_in(setting("MaxMemPerCPU"));
  }
  partition.grants_whole_nodes |= setting("SelectType").ends_with("linear");
  partition.grants_whole_sockets |= setting("SelectTypeParameters").find("CR_SOCKET") != std::string::npos;
  partition.tariff.counts_largest = setting("PriorityFlags").find("MAX_TRES") != std::string::npos;
  return partition;
}

}  // namespace

bool Admitted::admits(std::string_view name) const { return (std::ranges::count(names, name) > 0) != denies; }

Partition Partition::parse(std::string_view line) {
  std::map<std::string, std::string> fields = fields_of(line);
  const auto default_time = formats::parse_time_limit(fields["DefaultTime"]);
  return {.name = fields["PartitionName"],
          .is_default = fields["Default"] == "YES",
          .state = in_lower_case(fields["State"]),
          .min_nodes = static_cast<std::size_t>(positive_number(fields["MinNodes"]).value_or(1)),
          .max_nodes = positive_number(fields["MaxNodes"]),
          .max_cores_per_node = positive_number(fields["MaxCPUsPerNode"]),
          .max_memory_per_node = mebibytes_in(fields["MaxMemPerNode"]),
          .max_memory_per_core = mebibytes_in(fields["MaxMemPerCPU"]),
          .default_memory_per_node = mebibytes_in(fields["DefMemPerNode"]),
          .default_memory_per_core = mebibytes_in(fields["DefMemPerCPU"]),
          .default_time = default_time ? default_time : formats::parse_time_limit(fields["MaxTime"]),
          .max_time = formats::parse_time_limit(fields["MaxTime"]),
          .tariff = tariff_in(fields["TRESBillingWeights"]),
          .qos = fields["QoS"] == "N/A" ? "" : fields["QoS"],
          .admitted_qos = admitted_in(fields, "Qos"),
          .admitted_accounts = admitted_in(fields, "Accounts"),
          .grants_whole_nodes = fields["OverSubscribe"] == "EXCLUSIVE",
          .grants_whole_sockets = fields["SelectTypeParameters"].find("CR_SOCKET") != std::string::npos,
          .nodes = fields["Nodes"] == "(null)" ? "" : fields["Nodes"],
          .total = total_in(fields["TRES"])};
}

std::vector<std::string> Partition::node_names() const {
  return nodes.empty() ? std::vector<std::string>() : expand_hostlist(nodes, limits::kNodesOfCluster);
}

std::vector<Partition> Partition::read_all() {
  constexpr Seconds kFresh{60};
  static std::vector<Partition> all;
  static std::optional<os::Stopwatch> age;
  if (age && age->elapsed() < kFresh) return all;
  const os::Arguments command{"scontrol", "--all", "--oneliner", "show", "partition"};
  const std::string lines = are_private() ? os::capture(command).output : ask(command);
  all.clear();
  for (const std::string& line : split(lines, '\n')) {
    if (line.starts_with("PartitionName=")) all.push_back(parse(line));
  }
  age.emplace();
  return all;
}

Partition Partition::read(const std::string& name) {
  std::vector<std::string> names;
  for (const Partition& partition : read_all()) {
    if (name.empty() ? partition.is_default : partition.name == name) return with_cluster_defaults(partition);
    names.push_back(partition.name);
  }
  if (names.empty() && are_private()) return with_cluster_defaults({.name = name});
  throw InputError((name.empty() ? "the cluster has no default partition, so give -p"
                                 : "no partition is named '" + name + "'") +
                   suggestion_or_choices(name, {names.begin(), names.end()}));
}

}  // namespace weft::slurm
