#include "runtime/coordinator/coordinator.hpp"

#include <spdlog/spdlog.h>

#include "weft/base/input_error.hpp"

namespace weft {

Coordinator::Coordinator(DynamicWorkflow& workflow, ResultKeeper& results, const Costs& costs,
                         const Plan& plan, Agents& agents, journal::Writer& journal, Options options)
    : options_(std::move(options)),
      engine_(costs, plan,
              {.policy = options_.policy,
               .nodes_hold_tasks = !options_.tasks_are_jobs,
               .files_travel = !options_.tasks_are_jobs,
               .checks_tasks = true,
               .runs_second_attempts = !options_.tasks_are_jobs,
               .further_jobs = options_.further_jobs}),
      run_{workflow, results, agents, journal, engine_},
      start_orders_(costs, agents, options_.tasks_are_jobs) {
  journal.add(run_.whole.shape_record());
  engine_.set_default_checkpoint(options_.time_warning);
  inherit_progress();
  allocations_.inherit();
  const auto is_held = [&](NodeId node) {
    const engine::JobTable::Job* const job = engine_.state().jobs.job_on(node);
    return job == nullptr || job->is_up();
  };
  for (const NodeId node : costs.nodes()) {
    if (is_held(node) && !agents.is_up(node))
      on(AgentLost{node, "its agent was not there when the run began"});
  }
  if (options_.takes_agents_over) takeover_.begin();
  drivers_.interrupt_unadopted();
  for (const NodeId node : costs.nodes()) {
    if (is_held(node) && agents.is_up(node)) welcome(node);
  }
}

void Coordinator::welcome(NodeId node) {
  if (options_.tasks_are_jobs) return;
  leases_.on_joined(node);
  takeover_.on_joined(node);
  checkpoints_.on_back(node);
}

void Coordinator::inherit_progress() {
  for (const TaskId task : run_.costs().tasks()) {
    const TaskStatus& past = run_.status_of(task);
    if (past.iterations_done > 0) engine_.on_iterations_done_before(task, past.iterations_done);
    if ((run_.whole.was_handed_on() || options_.takes_agents_over) &&
        (past.failures > 0 || past.has_failed_for_good))
      engine_.on_failed_before(task, past.failures, past.has_failed_for_good);
  }
}

void Coordinator::on_event(const AgentEvent& event, Seconds now) {
  run_.now = now;
  std::visit([this](const auto& any) { this->on(any); }, event);
}

void Coordinator::on_stop_request(std::string reason, Seconds now) {
  run_.now = now;
  // One cancel may arrive twice, from Slurm and through the supervisor.
  if (now - stop_time_ > Seconds{1}) send_stop(true);
  stop({RunState::cancelled, std::move(reason)});
}

void Coordinator::prepare_for_request(Seconds now) {
  if (early_ending_ || time_limit_.is_saving()) throw InputError("the run's job is ending");
  act(now);
}

std::string Coordinator::cancel_task(const std::string& name, Seconds now) {
  prepare_for_request(now);
  return requests_.cancel(name);
}

std::string Coordinator::retry_task(const std::string& name, Seconds now) {
  prepare_for_request(now);
  return requests_.retry(name);
}

void Coordinator::on(const AgentJoined& joined) {
  if (release_.was_given_back(joined.node)) return;
  lost_nodes_.on_back(joined.node);
  run_.record_node_change(joined.node, NodeState::up, joined.kept_files ? "is back" : "has a new agent");
  engine_.on_node_rejoined(joined.node, joined.kept_files);
  welcome(joined.node);
}

void Coordinator::on(const AgentReport& report) {
  const wire::FromAgent& message = report.message;
  if (message.has_trouble())
    return stop({RunState::failed, run_.name_of(report.node) + ": " + message.trouble()});
  if (message.has_saved() && time_limit_.is_saving()) {
    time_limit_.stop_waiting_for(report.node);
    if (!message.saved().empty())
      run_.record_node_change(report.node, NodeState::up, "could not save its files: " + message.saved());
  }
  reports_.on_reports(report.node, message.reports());
  if (message.reports().has_adopted()) takeover_.on_adopted(report.node);
}

void Coordinator::on(const AgentLost& lost) {
  if (release_.was_given_back(lost.node)) return;
  time_limit_.stop_waiting_for(lost.node);
  reports_.end_second_attempts_on(lost.node);
  if (early_ending_) {
    leases_.on_lost(lost.node, "the run was stopped");
  } else {
    run_.record_node_change(
        lost.node, NodeState::lost,
        (lost.is_blameless ? "has left: " : "was lost: ") + lost.why + leases_.awaited_text(lost.node));
    leases_.on_lost(lost.node, lost.is_blameless ? std::optional(lost.why) : std::nullopt);
  }
  for (const NodeId fetcher : engine_.state().stager.fetchers_from(lost.node))
    run_.outbox.orders_for(fetcher).add_lost_sources(index_of(lost.node));
  run_.outbox.drop(lost.node);
  engine_.on_node_lost(lost.node, leases_.patient_gangs());
  // The engine asks for another job instead.
  if (engine_.state().jobs.job_on(lost.node) == nullptr) lost_nodes_.on_lost(lost.node);
}

void Coordinator::on(const JobEvent& event) {
  for (const NodeId node : allocations_.on(event)) welcome(node);
}

std::string Coordinator::why_stranded(TaskId task) const {
  const std::string& name = run_.status_of(task).name;
  if (!allocations_.last_failure().empty())
    return fmt::format("no job can run {}: {}", name, allocations_.last_failure());
  if (engine_.state().jobs.is_elastic() && run_.costs().partner_count(task) > 0)
    return fmt::format("{} spans a number of nodes that the run did not foresee; resume it", name);
  return fmt::format("every node that can run {} is lost", name);
}

void Coordinator::act(Seconds now) {
  run_.now = now;
  const bool is_tick = now >= next_tick_;
  if (is_tick) tick();
  if (takeover_.is_waiting()) {
    engine_.recover_if_due(now);
    return commands_.flush();
  }
  replanner_.adopt_if_ready();
  engine_.set_deadline(time_limit_.deadline_for_tasks());
  do {
    for (const StartAttempt& start : commands_.take_unstageable()) reports_.fail_for_missing_input(start);
    commands_.decide(expander_.has_waiting());
    if (grow_if_due()) commands_.decide(expander_.has_waiting());
    run_.whole.announce_attempts(options_.observer, now);
  } while (commands_.has_unstageable());
  if (!time_limit_.is_saving() && engine_.is_out_of_time()) time_limit_.begin_saving();
  replanner_.start_if_due();
  if (is_tick) run_.whole.announce_progress(options_.observer, now);
}

void Coordinator::tick() {
  constexpr Seconds kLongestInterval{0.1};
  next_tick_ = run_.now + sooner(kLongestInterval, engine_.tick_interval(run_.now));
  engine_.on_tick(run_.now);
  if (!options_.tasks_are_jobs) leases_.tick();
  takeover_.tick();
  if (early_ending_ || takeover_.is_waiting()) return;
  checkpoints_.order_if_due();
  drivers_.tick();
  if (!drivers_.deadlock().empty()) return stop({RunState::failed, drivers_.deadlock()});
  lost_nodes_.restart_agents_if_due();
  if (const auto task = lost_nodes_.task_to_give_up_on())
    return stop({RunState::failed, why_stranded(*task)});
  if (!time_limit_.is_saving()) release_.give_back_spare_nodes();
}

bool Coordinator::grow_if_due() {
  if (!expander_.has_waiting()) return false;
  const bool has_dropped = expander_.drop_ended();
  if (time_limit_.is_saving() || !expander_.is_due()) return has_dropped;
  // A replan that is under way is of the workflow as it was.
  replanner_.discard();
  expander_.grow();
  return true;
}

Seconds Coordinator::next_act() const {
  // A replan's thread has no way to wake this one, so this one looks often.
  const Seconds soon = run_.now + Seconds{0.002};
  Seconds next = next_tick_;
  if (takeover_.is_waiting()) return next;
  if (expander_.has_waiting()) next = sooner(next, later(expander_.next_growth(), soon));
  if (replanner_.is_busy()) next = sooner(next, soon);
  return early_ending_ ? next : sooner(next, engine_.next_wake());
}

void Coordinator::stop(Ending ending) {
  if (early_ending_) return;
  spdlog::info("stopping: {}", ending.reason);
  early_ending_ = std::move(ending);
  stop_time_ = run_.now;
  engine_.on_stop();
  run_.agents.withdraw_queued_jobs();
  send_stop(false);
}

void Coordinator::send_stop(bool ends_grace) {
  // A task stuck on a dead file system ignores even SIGKILL. A node that is cut off will have ended its tasks
  // by then, except those with patience.
  const Seconds wait = later(Seconds{10}, options_.timing.lease());
  give_up_ = sooner(give_up_, run_.now + wait + (ends_grace ? Seconds{0} : checkpoints_.longest_grace()));
  wire::ToAgent message;
  message.mutable_stop()->set_ends_grace(ends_grace);
  for (const NodeId node : run_.costs().nodes()) run_.agents.send(node, message);
}

Coordinator::Ending Coordinator::ending() const {
  const auto& limits = engine_.state().limits;
  const auto aborter = limits.aborted_by();
  const std::string abort =
      aborter ? fmt::format("{} ended it with exit status {}", run_.status_of(*aborter).name,
                            run_.status_of(*aborter).attempts.back().exit_code.value_or(0))
              : "";
  const auto last = limits.last_task();
  const bool has_succeeded =
      last ? run_.status_of(*last).state == TaskState::succeeded : run_.whole.has_succeeded();
  if (has_succeeded) return {RunState::succeeded, abort};
  if (early_ending_) return *early_ending_;
  if (aborter && !last && run_.costs().workflow().rules_of(*aborter).abort_return == 0)
    return {RunState::succeeded, abort};
  if (engine_.finished()) return {RunState::failed, aborter ? abort : requests_.cancellation()};
  const auto deferred = limits.deferred_task();
  return {.state = RunState::interrupted,
          .reason = deferred ? fmt::format("{} could not end within the job's time limit",
                                           run_.status_of(*deferred).name)
                             : "the job reached its time limit",
          .is_out_of_time = true};
}

}  // namespace weft
