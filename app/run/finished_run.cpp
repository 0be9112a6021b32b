#include "app/run/finished_run.hpp"

#include "base/os/host.hpp"
#include "runtime/coordinator/plan_encoding.hpp"
#include "runtime/journal/shapes.hpp"

namespace weft::app {

RunState record_all_as_up_to_date(LockedRun& run, PreparedWorkflow& work) {
  journal::Record planned = rerun_decisions_record(work.dynamic_workflow(), work.start().expansion_inputs());
  // The journal places every task on a node, so it needs at least one.
  if (run.status().nodes.empty()) {
    journal::Planned::Node& node = *planned.mutable_planned()->add_nodes();
    node.set_name(os::host_name());
    node.set_cores(1);
    node.set_speed(1);
  }
  run.journal().add(planned);
  run.journal().add(journal::shape_record(work.whole(), run.status()));
  return is_success(work.whole(), run.status().states()) ? RunState::succeeded : RunState::failed;
}

void close_if_unfinished(LockedRun& run, PreparedWorkflow& work) {
  if (run.status().state == RunState::succeeded || run.status().tasks.empty()) return;
  run.renew(work.file(), work.round(), std::nullopt);
  run.journal().add(journal::opened_record(""));
  run.journal().end(record_all_as_up_to_date(run, work), "");
  os::remove_tree(run.folder().saved());
}

}  // namespace weft::app
