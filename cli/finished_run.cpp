#include "weft/cli/finished_run.hpp"

#include "weft/coordinator/encoding.hpp"
#include "weft/journal/shapes.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {

RunState record_all_as_standing(HeldRun& run, Work& work) {
  journal::Record planned = verdicts_record(work.unfolding(), work.start().readings());
  // Every task has a place in a plan.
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

void close_if_unfinished(HeldRun& run, Work& work) {
  if (run.status().state == RunState::succeeded || run.status().tasks.empty()) return;
  run.renew(work.file(), work.round(), std::nullopt);
  run.journal().add(journal::opened_record(""));
  run.journal().end(record_all_as_standing(run, work), "");
  os::remove_tree(run.folder().saved());
}

}  // namespace weft::cli
