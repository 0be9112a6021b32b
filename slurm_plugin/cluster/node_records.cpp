#include "weft/cluster/node_records.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "weft/cluster/commands.hpp"
#include "weft/model/text.hpp"

namespace weft::slurm {

bool NodeRecord::is_usable() const {
  // What may follow marks power saving, or a planned job; `*` (not responding) and the rest rule it out.
  const std::string_view base = std::string_view(state).substr(0, state.find_first_of("~#%!+-"));
  return std::ranges::count(std::to_array<std::string_view>({"idle", "mix", "alloc", "comp", "plnd"}), base) >
         0;
}

std::vector<NodeRecord> parse_node_records(std::string_view lines) {
  constexpr std::size_t kFields = 6;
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
  }
  return records;
}

std::vector<NodeRecord> read_node_records(const std::string& hostlist) {
  os::Arguments command{"sinfo", "--all", "--noheader", "--Node", "--format=%N|%R|%c|%m|%f|%t"};
  if (!hostlist.empty()) command.push_back("--nodes=" + hostlist);
  return parse_node_records(ask(command));
}

}  // namespace weft::slurm
