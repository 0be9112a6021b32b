#include "slurm/commands/node_records.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_resources.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

/// Takes the first match, as the free text of Reason and Comment comes last.
std::string value_in(std::string_view line, std::string_view key) {
  const std::size_t start = line.find(key);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + key.size());
  return std::string(line.substr(0, line.find(' ')));
}

int count_in(std::string_view line, std::string_view key) {
  return static_cast<int>(std::strtol(value_in(line, key).c_str(), nullptr, 10));
}

/// Abbreviates a state such as IDLE+CLOUD+POWERED_DOWN as sinfo does.
std::string short_state(const std::string& state) {
  using Pair = std::pair<std::string_view, std::string_view>;
  // In both tables the first that applies counts.
  constexpr auto kWords = std::to_array<Pair>({{"INVALID_REG", "inval"},
                                               {"MAINTENANCE", "maint"},
                                               {"DRAIN", "drain"},
                                               {"FAIL", "fail"},
                                               {"DOWN", "down"},
                                               {"REBOOT_ISSUED", "boot"},
                                               {"COMPLETING", "comp"},
                                               {"ALLOCATED", "alloc"},
                                               {"MIXED", "mix"},
                                               {"RESERVED", "resv"},
                                               {"PLANNED", "plnd"},
                                               {"IDLE", "idle"},
                                               {"FUTURE", "futr"}});
  constexpr auto kSuffixes = std::to_array<Pair>({{"REBOOT_REQUESTED", "@"},
                                                  {"POWERING_UP", "#"},
                                                  {"POWERING_DOWN", "%"},
                                                  {"POWERED_DOWN", "~"},
                                                  {"POWER_DOWN", "!"},
                                                  {"NOT_RESPONDING", "*"}});
  const std::vector<std::string> flags = split(state, '+');
  const auto applies = [&](const Pair& pair) { return std::ranges::count(flags, pair.first) > 0; };
  const auto* const word = std::ranges::find_if(kWords, applies);
  const auto* const suffix = std::ranges::find_if(kSuffixes, applies);
  std::string text(word == kWords.end() ? "unk" : word->second);
  if (text == "drain" && (state.starts_with("ALLOCATED") || state.starts_with("MIXED"))) text = "drng";
  return text.append(suffix == kSuffixes.end() ? "" : suffix->second);
}

NodeRecord record_in(std::string_view line) {
  const std::string state = value_in(line, " State=");
  NodeRecord record{.node = {.name = value_in(line, "NodeName=")}, .state = short_state(state)};
  record.is_stopped_in_cloud =
      state.find("+CLOUD") != std::string::npos && record.state.find_first_of("~%") != std::string::npos;
  if (const std::string features = value_in(line, " AvailableFeatures="); features != "(null)")
    record.node.features = split(features, ',');

  const int cpus = std::max(count_in(line, " CPUTot="), 1);
  record.cpus_per_socket = std::max(cpus / std::max(count_in(line, " Sockets="), 1), 1);
  record.cpus_per_core =
      std::max(record.cpus_per_socket / std::max(count_in(line, " CoresPerSocket="), 1), 1);
  const int for_jobs = count_in(line, " CPUEfctv=");
  // RealMemory is 1 where the site does not state it.
  const int memory = count_in(line, " RealMemory=");
  Resources& has = record.node.capacity;
  has = {for_jobs > 0 ? for_jobs : cpus,
         memory > 1 ? Bytes::mebibytes(memory - count_in(line, " MemSpecLimit=")) : kUnlimitedMemory,
         formats::count_gpus(value_in(line, " Gres="))};
  record.node.supplies = supplies_in(value_in(line, " Gres="));
  record.free = has;
  record.free -=
      {count_in(line, " CPUAlloc="), Bytes::mebibytes(memory > 1 ? count_in(line, " AllocMem=") : 0),
       formats::count_gpus(value_in(line, " GresUsed="))};
  return record;
}

}  // namespace

bool NodeRecord::is_usable() const {
  // These suffixes mark power saving or a planned job. Any other, such as `*`, rules the node out.
  const std::string_view base = std::string_view(state).substr(0, state.find_first_of("~#%!+-"));
  // For some seconds after the controller restarts, the state of every idle node is unknown.
  constexpr auto kUsable = std::to_array<std::string_view>({"idle", "mix", "alloc", "comp", "plnd", "unk"});
  return std::ranges::count(kUsable, base) > 0;
}

std::vector<NodeRecord> parse_node_records(std::string_view lines) {
  std::vector<NodeRecord> records;
  for (const std::string& line : split(lines, '\n')) {
    if (!line.starts_with("NodeName=")) continue;
    NodeRecord record = record_in(line);
    for (const std::string& partition : split(value_in(line, " Partitions="), ',')) {
      record.partition = partition;
      records.push_back(record);
    }
  }
  return records;
}

std::vector<NodeRecord> read_node_records(const std::string& hostlist) {
  // sinfo cannot show what is set aside.
  os::Arguments command{"scontrol", "--all", "--oneliner", "--details", "show", "node"};
  if (!hostlist.empty()) command.push_back(hostlist);
  const std::string hidden = setting("PrivateData");
  const bool may_refuse =
      hidden.find("nodes") != std::string::npos || hidden.find("partitions") != std::string::npos;
  return parse_node_records(may_refuse ? os::capture(command).output : ask(command));
}

void apply_reservations(std::vector<NodeRecord>& records, const std::string& own) {
  bool is_known = own.empty();
  for (const std::string& line : split(ask({"scontrol", "--oneliner", "show", "reservation"}), '\n')) {
    std::map<std::string, std::string> fields = fields_of(line);
    const bool is_own = !own.empty() && fields["ReservationName"] == own;
    is_known |= is_own;
    if (fields["Nodes"].empty() || fields["Nodes"] == "(null)") continue;
    const std::vector<std::string> listed = expand_hostlist(fields["Nodes"], limits::kNodesOfCluster);
    const std::set<std::string> nodes(listed.begin(), listed.end());
    if (is_own)
      std::erase_if(records, [&](const NodeRecord& record) { return !nodes.contains(record.node.name); });
    // A node's state is slow to show a reservation. One that holds single cores leaves the rest of its nodes
    // usable.
    if (!own.empty() || fields["State"] != "ACTIVE" || fields.contains("CoreIDs")) continue;
    for (NodeRecord& record : records)
      record.state = nodes.contains(record.node.name) ? "resv" : record.state;
  }
  if (!is_known) throw InputError("no reservation is named '" + own + "'");
}

}  // namespace weft::slurm
