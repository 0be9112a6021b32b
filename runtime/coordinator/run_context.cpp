#include "runtime/coordinator/run_context.hpp"

#include <spdlog/spdlog.h>

#include "runtime/journal/node_records.hpp"

namespace weft {

void RunContext::record(journal::Record entry) {
  entry.set_time(now.count());
  journal.add(entry);
}

void RunContext::record_node_change(NodeId node, NodeState state, const std::string& why) {
  spdlog::warn("{} {}", name_of(node), why);
  record(journal::node_record(node, state, why, agents.hello(node).pid()));
}

void RunContext::announce_attempt(TaskId task) {
  unannounced.push_back({numbering.in_whole(task).index, static_cast<int>(status_of(task).attempts.size())});
}

}  // namespace weft
