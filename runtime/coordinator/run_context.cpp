#include "runtime/coordinator/run_context.hpp"

#include <spdlog/spdlog.h>

#include "runtime/journal/node_records.hpp"
#include "runtime/journal/plan_records.hpp"

namespace weft {

void RunContext::record(journal::Record entry) {
  entry.set_time(now.count());
  journal.add(entry);
}

void RunContext::record_forecast(Seconds makespan) {
  record(journal::forecast_record(later(makespan, least_forecast)));
}

void RunContext::record_node_change(NodeId node, NodeState state, const std::string& why) {
  spdlog::warn("{} {}", name_of(node), why);
  record(journal::node_record(node, state, why, agents.hello(node).pid()));
}

}  // namespace weft
