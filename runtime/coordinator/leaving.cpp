#include "runtime/coordinator/coordinator.hpp"

namespace weft {

void Coordinator::inherit_progress() {
  for (const TaskId task : costs_->tasks()) {
    const TaskStatus& past = status_of(task);
    if (past.iterations_done > 0) engine_.on_iterations_done_before(task, past.iterations_done);
    if (journal_->status().was_handed_on && (past.failures > 0 || past.has_failed_for_good))
      engine_.on_failed_before(task, past.failures, past.has_failed_for_good);
  }
}

Seconds Coordinator::deadline() const {
  // Tasks have three seconds to end, and a busy shared file system may be this slow.
  constexpr Seconds kToStop{5};
  constexpr double kBytesPerSecond = 50e6;
  if (saving_on_) return now_;
  return options_.time_limit - kToStop -
         sooner(Seconds(unsaved_bytes_ / kBytesPerSecond), options_.time_limit / 4);
}

void Coordinator::count_unsaved(TaskId writer, const AttemptStatus& success) {
  if (options_.time_limit == kNever || options_.tasks_are_jobs) return;
  const std::vector<FileId>& outputs = costs_->workflow().tasks[writer].outputs;
  for (std::size_t position = 0; position < std::min(outputs.size(), success.output_sizes.size());
       ++position) {
    const Bytes size = success.output_sizes[position];
    if (is_node_local(costs_->workflow().files[outputs[position]].path) &&
        unsaved_.emplace(outputs[position], size).second)
      unsaved_bytes_ += static_cast<double>(size.count);
  }
}

void Coordinator::begin_saving() {
  std::map<NodeId, wire::ToAgent> orders;
  for (const auto& [file, holders] : engine_.state().stager.awaited_copies())
    orders[holders.front()].mutable_save()->add_paths(costs_->workflow().files[file].path);
  saving_on_.emplace();
  for (const auto& [node, order] : orders) {
    saving_on_->insert(node);
    agents_->send(node, order);
  }
}

void Coordinator::give_back_spare_nodes() {
  constexpr Seconds kBetweenLooks{5};
  if (now_ < next_look_for_spares_ || saving_on_) return;
  next_look_for_spares_ = now_ + kBetweenLooks;
  std::vector<NodeId> spare = engine_.spare_nodes(now_);
  // A job cannot give up its batch host.
  std::erase_if(spare, [&](NodeId node) { return node == options_.own_node; });
  if (spare.empty()) return;
  for (const NodeId node : spare) {
    given_back_.insert(node);
    record_change(node, NodeState::given_back, "was given back, as the rest of the plan has no use for it");
    engine_.on_node_given_back(node, now_);
  }
  agents_->give_back(spare);
}

}  // namespace weft
