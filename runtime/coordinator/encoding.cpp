#include "runtime/coordinator/encoding.hpp"

#include <ranges>

#include <fmt/core.h>

#include "base/os/stopwatch.hpp"

namespace weft {

namespace {

void describe_task(const Task& task, const RerunDecision& rerun_decision, journal::Planned::Task& entry) {
  entry.set_name(task.name);
  entry.set_rerun_decision(static_cast<std::uint32_t>(rerun_decision.kind));
  if (rerun_decision.kind != RerunDecision::Kind::runs)
    entry.set_state(static_cast<std::uint32_t>(rerun_decision.state));
  if (rerun_decision.reason != kNoResultYet) entry.set_reason(rerun_decision.reason);
  entry.set_iterations_done(rerun_decision.iterations_done);
  entry.set_is_expanded(task.is_expanded);
}

void set_slot(const Slot& slot, journal::Planned::Task& entry) {
  entry.set_node(index_of(slot.node));
  entry.set_start(slot.start.count());
  entry.set_end(slot.end.count());
}

}  // namespace

wire::Fetch fetch_order(const Workflow& workflow, const StartTransfer& command, const Agents& agents) {
  wire::Fetch fetch;
  fetch.set_file(index_of(command.file));
  fetch.set_path(workflow.files[command.file].path);
  fetch.set_source(index_of(command.from));
  *fetch.mutable_source_endpoint() = agents.hello(command.from).transfer_endpoint();
  return fetch;
}

Outcome outcome_of(const wire::TaskEnded& report) {
  switch (report.outcome()) {
    case wire::TaskEnded::SUCCESS:
      return Outcome::success;
    case wire::TaskEnded::SIGNAL:
      return Outcome::signal;
    case wire::TaskEnded::TIMEOUT:
      return Outcome::timeout;
    case wire::TaskEnded::MISSING_OUTPUT:
      return Outcome::missing_output;
    case wire::TaskEnded::COULD_NOT_START:
      return Outcome::could_not_start;
    case wire::TaskEnded::STOPPED:
      return Outcome::stopped;
    case wire::TaskEnded::OUT_OF_MEMORY:
      return Outcome::out_of_memory;
    case wire::TaskEnded::DECLINED:
      return Outcome::declined;
    case wire::TaskEnded::AGAIN:
      return Outcome::again;
    case wire::TaskEnded::OUT_OF_ITERATIONS:
      return Outcome::out_of_iterations;
    case wire::TaskEnded::HAS_READ:
      return Outcome::has_read;
    case wire::TaskEnded::LOST_NODE:
      return Outcome::lost_node;
    case wire::TaskEnded::MISSING_INPUT:
      return Outcome::missing_input;
    case wire::TaskEnded::REFUSED:
      return Outcome::refused;
    default:
      return Outcome::exit_status;
  }
}

journal::Record rerun_decisions_record(const DynamicWorkflow& dynamic_workflow,
                                       const std::map<TaskId, ExpansionInput>& expansion_inputs) {
  const Workflow& whole = dynamic_workflow.whole();
  journal::Record record;
  record.mutable_planned()->set_unix_time(os::unix_now().count());
  for (const TaskId id : whole.tasks.ids()) {
    describe_task(whole.tasks[id], dynamic_workflow.rerun_decisions()[id],
                  *record.mutable_planned()->add_tasks());
  }
  for (const auto& [task, expansion_input] : expansion_inputs)
    *record.mutable_planned()->mutable_tasks(static_cast<int>(task))->mutable_expansion_input() = {
        expansion_input.begin(), expansion_input.end()};
  return record;
}

journal::Record growth_record(const DynamicWorkflow& dynamic_workflow, const DynamicWorkflow::Growth& growth,
                              const ReplanResult& replanned, const NumberOf& number_of) {
  const Workflow& whole = dynamic_workflow.whole();
  journal::Record record;
  std::map<TaskId, journal::Grown::Expanded*> entries;
  const auto entry_of = [&](TaskId task) {
    journal::Grown::Expanded*& entry = entries[task];
    if (entry == nullptr) entry = record.mutable_grown()->add_expanded();
    entry->set_task(index_of(number_of(task)));
    entry->set_name(whole.tasks[task].name);
    return entry;
  };
  for (const TaskId task : growth.splicing.spent) entry_of(task);
  for (const auto& [task, expansion_input] : growth.splicing.taken)
    *entry_of(task)->mutable_expansion_input() = {expansion_input.begin(), expansion_input.end()};
  const std::size_t up_to_date = whole.tasks.size() - dynamic_workflow.left().tasks.size();
  for (std::size_t task = index_of(growth.first); task < whole.tasks.size(); ++task) {
    journal::Planned::Task& entry = *record.mutable_grown()->add_tasks();
    describe_task(whole.tasks[static_cast<TaskId>(task)],
                  dynamic_workflow.rerun_decisions()[static_cast<TaskId>(task)], entry);
    // One that ended at once was never placed.
    const Slot& slot = replanned.schedule[static_cast<TaskId>(task - up_to_date)];
    if (slot.start.count() >= 0) set_slot(slot, entry);
  }
  return record;
}

journal::Record refusal_record(TaskId task, const Splicing::Refusal& refusal) {
  journal::Record record;
  record.mutable_expansion_input_refused()->set_task(index_of(task));
  record.mutable_expansion_input_refused()->set_outcome(static_cast<std::uint32_t>(refusal.outcome));
  record.mutable_expansion_input_refused()->set_cause(refusal.cause);
  return record;
}

void add_plan(journal::Record& record, const Costs& costs, const Plan& plan, const Agents& agents,
              Seconds startup) {
  journal::Planned& planned = *record.mutable_planned();
  planned.set_algorithm(plan.algorithm);
  planned.set_makespan(plan.makespan.count());
  planned.set_lower_bound(plan.lower_bound.count());
  for (const std::string& caveat : plan.caveats) planned.add_caveats(caveat);
  if (plan.range) {
    planned.set_low_makespan(plan.range->low.count());
    planned.set_high_makespan(plan.range->high.count());
  }
  planned.set_basis(plan.basis);
  planned.set_startup_seconds(startup.count());
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    journal::Planned::Node& entry = *planned.add_nodes();
    entry.set_name(node.name);
    entry.set_cores(node.capacity.cores);
    entry.set_speed(node.speed);
    entry.set_pid(agents.hello(id).pid());
  }
  std::uint32_t next = 0;
  for (journal::Planned::Task& entry : *planned.mutable_tasks()) {
    if (entry.rerun_decision() == static_cast<std::uint32_t>(RerunDecision::Kind::up_to_date)) continue;
    set_slot(plan.schedule[TaskId{next++}], entry);
  }
}

journal::Record node_record(NodeId node, NodeState state, const std::string& why, int pid) {
  journal::Record record;
  journal::NodeChanged& change = *record.mutable_node_changed();
  change.set_node(index_of(node));
  change.set_state(static_cast<std::uint32_t>(state));
  change.set_why(why);
  change.set_pid(pid);
  return record;
}

journal::Record reopening_record(const Workflow& workflow, const ReopenTask& reopening) {
  journal::Record record;
  record.mutable_task_reopened()->set_task(index_of(reopening.task));
  record.mutable_task_reopened()->set_reason(
      fmt::format("its output '{}' is gone, and still needed", workflow.files[reopening.lost].path));
  return record;
}

journal::Record check_record(TaskId task, bool is_up_to_date, const std::string& reason) {
  journal::Record record;
  journal::TaskChecked& checked = *record.mutable_task_checked();
  checked.set_task(index_of(task));
  checked.set_is_up_to_date(is_up_to_date);
  if (reason != kNoResultYet) checked.set_reason(reason);
  return record;
}

journal::Record start_record(const StartAttempt& start, bool is_job) {
  journal::Record record;
  journal::AttemptStarted& started = *record.mutable_attempt_started();
  started.set_task(index_of(start.attempt.task));
  started.set_attempt(start.attempt.number);
  started.set_node(index_of(start.node));
  started.set_is_job(is_job);
  if (start.iteration > 1) started.set_iteration(start.iteration);
  for (const NodeId partner : start.partners) started.add_partners(index_of(partner));
  return record;
}

journal::Record job_record(const wire::JobNews& news) {
  journal::Record record;
  journal::JobChanged& change = *record.mutable_job_changed();
  change.set_task(news.task());
  change.set_job_id(news.job_id());
  change.set_node(news.node());
  change.set_incident(news.incident());
  return record;
}

journal::Record end_record(const wire::TaskEnded& report, Outcome outcome, const Node& node) {
  journal::Record record;
  journal::AttemptEnded& ended = *record.mutable_attempt_ended();
  ended.set_task(report.task());
  ended.set_attempt(report.attempt());
  ended.set_outcome(static_cast<std::uint32_t>(outcome));
  if (report.has_exit_code()) ended.set_exit_code(report.exit_code());
  ended.set_cause(report.cause());
  ended.set_output_tail(report.output_tail());
  *ended.mutable_notes() = report.notes();
  ended.set_log_start(report.log_start());
  if (report.has_log_end()) ended.set_log_end(report.log_end());
  if (report.has_start()) ended.set_start(report.start());
  if (report.has_end()) ended.set_end(report.end());
  ended.set_cpu_seconds(report.cpu_seconds());
  const Seconds hindered =
      time_lost_to_transfers(Seconds(report.end() - report.start()), Seconds(report.cpu_seconds()),
                             Seconds(report.transfer_cpu_seconds()), node);
  ended.set_hindered_seconds(static_cast<float>(hindered.count() + report.setup_seconds()));
  if (report.ran_setup()) ended.set_setup_seconds(static_cast<float>(report.setup_seconds()));
  ended.set_peak_memory_bytes(report.peak_memory_bytes());
  *ended.mutable_output_sizes() = report.output_sizes();
  return record;
}

journal::Record finish_record(const FinishTask& finished) {
  journal::Record record;
  journal::TaskFinished& settled = *record.mutable_task_finished();
  settled.set_task(index_of(finished.task));
  settled.set_state(static_cast<std::uint32_t>(finished.state));
  if (finished.blocked_by) settled.set_blocked_by(index_of(*finished.blocked_by));
  return record;
}

journal::Record replan_record(const Replan& replan) {
  journal::Record record;
  journal::Replanned& replanned = *record.mutable_replanned();
  replanned.set_reason(replan.reason);
  replanned.set_moved(replan.moved);
  replanned.set_forecast(replan.forecast.count());
  return record;
}

journal::Record transfer_record(const Workflow& workflow, const wire::FetchEnded& report, NodeId to) {
  journal::Record record;
  journal::Transferred& transferred = *record.mutable_transferred();
  transferred.set_path(workflow.files[FileId{report.file()}].path);
  transferred.set_from(report.source());
  transferred.set_to(index_of(to));
  transferred.set_bytes(report.bytes());
  transferred.set_seconds(report.seconds());
  return record;
}

}  // namespace weft
