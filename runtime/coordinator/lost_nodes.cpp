#include "runtime/coordinator/lost_nodes.hpp"

#include <cmath>

namespace weft {

void LostNodes::on_lost(NodeId node) {
  absences_[node] = {run_->now};
  last_progress_ = run_->now;
}

void LostNodes::restart_agents_if_due() {
  const Seconds now = run_->now;
  const auto stranded = run_->engine.stranded_task();
  for (auto& [node, absence] : absences_) {
    // A new agent would shut out the old one, which may yet return with its long tasks.
    if (!run_->engine.state().nodes.running_on(node).empty()) continue;
    const bool is_needed =
        stranded && run_->costs().can_run(*stranded, node) && now >= absence.last_try + node_timeout_;
    if (!is_needed && now < absence.since + (grace_period() * std::exp2(absence.tries))) continue;
    ++absence.tries;
    absence.last_try = now;
    run_->agents.restart(node);
  }
}

std::optional<TaskId> LostNodes::task_to_give_up_on() {
  const auto stranded = run_->engine.stranded_task();
  if (!stranded || run_->whole.count(TaskState::running) > 0) last_progress_ = run_->now;
  // With no node to wait for, nothing will change.
  return run_->now - last_progress_ > (absences_.empty() ? Seconds{1} : grace_period()) ? stranded
                                                                                        : std::nullopt;
}

}  // namespace weft
