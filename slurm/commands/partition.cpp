#include "slurm/commands/partition.hpp"

#include <array>
#include <cstdlib>
#include <map>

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

}  // namespace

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
          .default_memory_per_node = mebibytes_in(fields["DefMemPerNode"]),
          .default_memory_per_core = mebibytes_in(fields["DefMemPerCPU"]),
          .default_time = default_time ? default_time : formats::parse_time_limit(fields["MaxTime"]),
          .max_time = formats::parse_time_limit(fields["MaxTime"]),
          .tariff = tariff_in(fields["TRESBillingWeights"])};
}

std::vector<Partition> Partition::read_all() {
  std::vector<Partition> all;
  for (const std::string& line : split(ask({"scontrol", "--all", "--oneliner", "show", "partition"}), '\n'))
    all.push_back(parse(line));
  return all;
}

Partition Partition::read(const std::string& name) {
  std::vector<std::string> names;
  for (Partition partition : read_all()) {
    names.push_back(partition.name);
    if (name.empty() ? !partition.is_default : partition.name != name) continue;
    if (!partition.default_memory_per_node && !partition.default_memory_per_core) {
      partition.default_memory_per_node = mebibytes_in(setting("DefMemPerNode"));
      partition.default_memory_per_core = mebibytes_in(setting("DefMemPerCPU"));
    }
    if (!partition.max_memory_per_node)
      partition.max_memory_per_node = mebibytes_in(setting("MaxMemPerNode"));
    partition.tariff.counts_largest = setting("PriorityFlags").find("MAX_TRES") != std::string::npos;
    return partition;
  }
  throw InputError((name.empty() ? "the cluster has no default partition, so give -p"
                                 : "no partition is named '" + name + "'") +
                   suggestion_or_choices(name, {names.begin(), names.end()}));
}

}  // namespace weft::slurm
