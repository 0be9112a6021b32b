#include "runtime/coordinator/survival/attempt_leases.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft {
namespace {

void describe_id(Attempt attempt, wire::AttemptId& id) {
  id.set_task(index_of(attempt.task));
  id.set_attempt(attempt.number);
}

}  // namespace

bool AttemptLeases::has_expired(TaskId task, NodeId node) {
  const std::uint64_t process = run_->open_attempt(task).placement().process();
  // If its agent is up as far as the events that were taken say, a report may be among those that wait.
  if (run_->agents.is_up(node) && run_->agents.hello(node).process() == process) return false;
  return run_->agents.overdue(node, process) >= patience_of(task);
}

bool AttemptLeases::has_ended_with_agent(TaskId task, NodeId node) {
  const bool is_of_agent =
      run_->open_attempt(task).placement().process() == run_->agents.hello(node).process();
  return (is_of_agent && patience_of(task) == Seconds{0}) || has_expired(task, node);
}

bool AttemptLeases::has_lost_partner(TaskId task) {
  return std::ranges::any_of(run_->engine.state().queues.partners_of(task), [&](NodeId partner) {
    return !run_->agents.is_up(partner) &&
           run_->agents.overdue(partner, run_->agents.hello(partner).process()) >= patience_of(task);
  });
}

void AttemptLeases::send_patience(Attempt attempt, NodeId node) {
  wire::Patience& order = *run_->outbox.orders_for(node).add_patience();
  describe_id(attempt, *order.mutable_attempt());
  order.set_seconds(patience_of(attempt.task).count());
}

void AttemptLeases::grant_if_due(Attempt attempt, NodeId node) {
  const Seconds patience =
      timing_.patience_after(run_->now - run_->engine.state().tasks[attempt.task].started);
  if (patience <= patience_of(attempt.task) || !run_->agents.is_up(node) ||
      run_->agents.hello(node).process() != run_->open_attempt(attempt.task).placement().process())
    return;
  run_->results.grant_patience(run_->numbering.in_whole(attempt.task), patience);
  send_patience(attempt, node);
}

void AttemptLeases::tick() {
  if (run_->now < next_tick_) return;
  next_tick_ = run_->now + timing_.beat();
  for (const NodeId node : run_->costs().nodes()) {
    std::vector<Attempt> expired;
    for (const Attempt attempt : run_->engine.running_on(node)) {
      if (has_expired(attempt.task, node)) {
        expired.push_back(attempt);
      } else if (has_lost_partner(attempt.task)) {
        describe_id(attempt, *run_->outbox.orders_for(node).add_stops());
      } else {
        grant_if_due(attempt, node);
      }
    }
    reports_->end_attempts_on(node, expired, std::nullopt);
  }
}

std::string AttemptLeases::awaited_text(NodeId node) {
  std::size_t count = 0;
  Seconds longest{0};
  for (const Attempt attempt : run_->engine.running_on(node)) {
    if (has_ended_with_agent(attempt.task, node)) continue;
    ++count;
    longest = later(longest, patience_of(attempt.task));
  }
  return count == 0
             ? ""
             : fmt::format("; waiting up to {} for its {}", to_text(longest), counted(count, "long task"));
}

void AttemptLeases::on_lost(NodeId node, const std::optional<std::string>& reason_to_stop) {
  std::vector<Attempt> ended = run_->engine.running_on(node);
  std::erase_if(ended, [&](Attempt attempt) { return !has_ended_with_agent(attempt.task, node); });
  reports_->end_attempts_on(node, ended, reason_to_stop);
}

std::vector<TaskId> AttemptLeases::patient_gangs() const {
  std::vector<TaskId> gangs;
  for (const NodeId node : run_->costs().nodes()) {
    for (const TaskId task : run_->engine.state().nodes.running_on(node)) {
      if (run_->costs().partner_count(task) > 0 && patience_of(task) > Seconds{0}) gangs.push_back(task);
    }
  }
  return gangs;
}

void AttemptLeases::on_joined(NodeId node) {
  const wire::Hello& hello = run_->agents.hello(node);
  const engine::EngineState& state = run_->engine.state();
  wire::Orders& orders = run_->outbox.orders_for(node);
  wire::Adoption& adoption = *orders.mutable_adoption();
  adoption.set_coordinator(run_->whole.epoch());
  adoption.set_output_folder(output_folder_);
  std::vector<Attempt> gone;
  for (const Attempt attempt : run_->engine.running_on(node)) {
    const results::Began& began = run_->open_attempt(attempt.task);
    // Another agent says nothing about it.
    if (began.placement().process() != hello.process()) continue;
    if (std::ranges::count(hello.attempts(), began.plan().attempt()) == 0) {
      gone.push_back(attempt);
      continue;
    }
    wire::Adoption::Attempt& adopted = *adoption.add_attempts();
    adopted.set_name(began.plan().attempt());
    describe_id(attempt, *adopted.mutable_id());
    if (began.patience_seconds() > 0) send_patience(attempt, node);
    // The order to stop it may have been sent while the node was away.
    const auto* const second = run_->engine.second_attempt_of(attempt.task);
    if (state.is_called_off(attempt.task) || state.limits.is_past_deadline() ||
        (second != nullptr && second->has_succeeded))
      describe_id(attempt, *orders.add_stops());
  }
  reports_->end_attempts_on(node, gone, "its node was without a coordinator");
}

}  // namespace weft
