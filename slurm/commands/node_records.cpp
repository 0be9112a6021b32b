#include "slurm/commands/node_records.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {

bool NodeRecord::is_usable() const {
  // These suffixes mark power saving or a planned job. Any other, such as `*`, rules the node out.
  const std::string_view base = std::string_view(state).substr(0, state.find_first_of("~#%!+-"));
  return std::ranges::count(std::to_array<std::string_view>({"idle", "mix", "alloc", "comp", "plnd"}), base) >
         0;
}

std::vector<NodeRecord> parse_node_records(std::string_view lines) {
  constexpr std::size_t kFields = 10;
  const auto number = [](const std::string& text) { return std::strtoll(text.c_str(), nullptr, 10); };
  std::vector<NodeRecord> records;
  for (const std::string& line : split(lines, '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() != kFields) continue;
    NodeRecord& record = records.emplace_back();
    record.node.name = fields[0];
    record.partition = fields[1];
    // RealMemory is 1 where the site does not state it.
    record.node.capacity = {static_cast<int>(number(fields[2])),
                            number(fields[3]) > 1 ? Bytes::mebibytes(number(fields[3])) : kUnlimitedMemory};
    if (fields[4] != "(null)") record.node.features = split(fields[4], ',');
    record.state = fields[5];
    record.node.capacity.gpus = formats::count_gpus(fields[6]);
    // The field counts the allocated, idle, other and all cores.
    record.free = {static_cast<int>(number(fields[7].substr(fields[7].find('/') + 1))),
                   record.node.capacity.memory, record.node.capacity.gpus - formats::count_gpus(fields[9])};
    if (record.free.memory != kUnlimitedMemory)
      record.free.memory.count -= Bytes::mebibytes(number(fields[8])).count;
  }
  return records;
}

std::vector<NodeRecord> read_node_records(const std::string& hostlist) {
  const std::string columns =
      "NodeList:|,PartitionName:|,CPUs:|,Memory:|,Features:|,StateCompact:|,Gres:|,CPUsState:|,AllocMem:|,"
      "GresUsed:";
  os::Arguments command{"sinfo", "--all", "--noheader", "--Node", "--Format=" + columns};
  if (!hostlist.empty()) command.push_back("--nodes=" + hostlist);
  return parse_node_records(ask(command));
}

void apply_reservations(std::vector<NodeRecord>& records, const std::string& own) {
  constexpr std::size_t kMostNodes = 100'000;
  bool is_known = own.empty();
  for (const std::string& line : split(ask({"scontrol", "--oneliner", "show", "reservation"}), '\n')) {
    std::map<std::string, std::string> fields = fields_of(line);
    const bool is_own = !own.empty() && fields["ReservationName"] == own;
    is_known |= is_own;
    if (fields["Nodes"].empty() || fields["Nodes"] == "(null)") continue;
    const std::vector<std::string> listed = expand_hostlist(fields["Nodes"], kMostNodes);
    const std::set<std::string> nodes(listed.begin(), listed.end());
    if (is_own)
      std::erase_if(records, [&](const NodeRecord& record) { return !nodes.contains(record.node.name); });
    // sinfo is slow to show a reservation. One that holds single cores leaves the rest of its nodes usable.
    if (!own.empty() || fields["State"] != "ACTIVE" || fields.contains("CoreIDs")) continue;
    for (NodeRecord& record : records)
      record.state = nodes.contains(record.node.name) ? "resv" : record.state;
  }
  if (!is_known) throw InputError("no reservation is named '" + own + "'");
}

}  // namespace weft::slurm
