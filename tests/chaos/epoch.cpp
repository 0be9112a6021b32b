#include "tests/chaos/epoch.hpp"

#include <fmt/core.h>

#include "planner/simulator/job_prediction.hpp"
#include "runtime/coordinator/plan_encoding.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

void require_same(const RunStatus& kept, const RunStatus& read) {
  for (const TaskId task : kept.tasks.with_placeholders().ids()) {
    require(read.tasks.with_placeholders().contains(task) &&
                read.tasks[task].state == kept.tasks[task].state &&
                read.tasks[task].attempts.size() == kept.tasks[task].attempts.size(),
            kept.tasks[task].name, "is not in the journal as it happened");
  }
}

}  // namespace

Epoch::Epoch(World& world, InvariantChecker& checker, SimulatedJournal& journal, SimulatedJob& job,
             int number, bool takes_agents_over)
    : world_(&world),
      checker_(&checker),
      journal_(&journal),
      job_(&job),
      number_(number),
      takes_agents_over_(takes_agents_over),
      sessions_(world.timing, static_cast<std::uint32_t>(number)),
      further_jobs_(world, checker, job.queue(), sessions_, number) {}

/// A seed must give the same journal in every process, and at any time.
void Epoch::open(journal::Writer& writer) const {
  journal::Record created = journal::created_record("flow", "flow.yaml", std::nullopt);
  created.mutable_created()->set_unix_time(1);
  if (!takes_agents_over_) writer.add(created);
  journal::Record opened = journal::opened_record("", takes_agents_over_);
  opened.mutable_opened()->set_pid(1);
  opened.mutable_opened()->set_host("head");
  opened.mutable_opened()->set_unix_time(world_->now.count());
  writer.add(opened);
  writer.commit();
}

RerunAssumptions Epoch::assumptions(const Record& record, const RunStatus& status) const {
  RerunAssumptions assumed;
  if (!takes_agents_over_) return assumed;
  for (const auto& [name, attempt] : record.open_attempts()) assumed.inherited_attempts.insert(name);
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    if (task.has_failed_for_good) assumed.failed_for_good.insert(task.name);
  }
  return assumed;
}

void Epoch::await(const std::vector<NodeId>& nodes, Seconds longest) {
  const auto is_back = [&](NodeId node) { return is_up(node); };
  for (const Seconds end = world_->now + longest;
       world_->now < end && !std::ranges::all_of(nodes, is_back);) {
    job_->advance(&sessions_);
    while (sessions_.take_event()) {
    }
  }
}

void Epoch::gather_agents() {
  std::vector<NodeId> nodes;
  for (const NodeId node : world_->scenario.platform.nodes.ids()) {
    if (world_->scenario.is_own(node)) nodes.push_back(node);
  }
  const auto is_back = [&](NodeId node) { return is_up(node); };
  if (takes_agents_over_) await(nodes, world_->timing.node_timeout);
  const bool has_any = std::ranges::any_of(nodes, is_back);
  for (const NodeId node : nodes) {
    if (!has_any || job_->has_had_several_agents(node)) checker_->on_local_disk_lost(node);
  }
  if (has_any) return;
  for (const NodeId node : nodes) restart(node);
  await(nodes, Seconds{2});
}

void Epoch::drive(Coordinator& coordinator, const RunStatus& status) {
  World& world = *world_;
  // It is done from the start if all the remaining tasks are skipped.
  if (coordinator.is_done()) coordinator.act(Seconds{0});
  bool is_preempted = false;
  for (const Seconds start = world.now; !coordinator.is_done(); job_->advance(&sessions_)) {
    if (world.injects("coordinator killed", 0.003)) throw Crash();
    if (world.injects("run cancelled", 0.0005)) coordinator.on_stop_request("", world.now - start);
    if (!is_preempted && world.injects("job preempted", 0.0005)) {
      is_preempted = true;
      job_->preempt();
      coordinator.on_stop_request("", world.now - start);
    }
    if (is_preempted) sessions_.lose_those_that_left();
    // Sometimes the coordinator is too busy to take events, while the agents' sessions go on.
    if (world.random.below(8) == 0) continue;
    further_jobs_.poll();
    while (const auto event = further_jobs_.take_event()) coordinator.on_event(*event, world.now - start);
    if (world.injects("coordinator stalled", 0.01))
      job_->advance_by(Seconds(30 * world.random.fraction()), &sessions_);
    coordinator.act(world.now - start);
    further_jobs_.require_same_jobs_in(status);
  }
}

RunState Epoch::coordinate(const Workspace& workspace, journal::Medium& record_file,
                           const TaskResults::Scope& scope) {
  World& world = *world_;
  checker_->on_takeover(number_, takes_agents_over_);
  journal::Writer writer(*journal_, journal_->open());
  open(writer);
  const Resumption resumption(std::make_shared<Workflow>(world.scenario.workflow), workspace, scope,
                              assumptions(*workspace.record, writer.status()));
  DynamicWorkflow& dynamic_workflow = dynamic_workflow_.emplace(
      resumption.workflow(), resumption.decisions().by_task, DynamicWorkflow::Surroundings{});
  ResultKeeper results(resumption, record_file, {fmt::format("{:04}", number_)});
  checker_->on_workflow(dynamic_workflow.whole());
  const Workflow& rest = dynamic_workflow.left();
  journal::Record planned = rerun_decisions_record(dynamic_workflow, resumption.expansion_inputs());
  planned.mutable_planned()->set_unix_time(world.now.count());
  if (rest.tasks.empty() && resumption.inherited_attempts().empty()) {
    writer.add(planned);
    writer.end(RunState::succeeded, "");
    return RunState::succeeded;
  }

  gather_agents();
  await(further_jobs_.take_over(writer.status()), world.timing.node_timeout);
  const JobKinds* const kinds = world.scenario.is_elastic ? &world.scenario.further_jobs : nullptr;
  const Costs costs(rest, further_jobs_.platform());
  Plan plan;
  if (!rest.tasks.empty())
    plan = kinds != nullptr ? predict_with_jobs(costs, *kinds).plan : make_plan(costs, {"heft"});
  add_plan(planned, costs, plan, *this, Seconds{0});
  if (kinds != nullptr) add_further_nodes(planned, *kinds);
  writer.add(planned);
  writer.commit();
  job_->on_planned();
  const Seconds time_limit =
      world.injects("time limit set", 0.15) ? Seconds(20 + (100 * world.random.fraction())) : kNever;
  Coordinator coordinator(dynamic_workflow, results, costs, plan, *this, writer,
                          {.policy = world.scenario.policy,
                           .timing = world.timing,
                           .replanning = std::launch::deferred,
                           .time_limit = time_limit,
                           .further_jobs = kinds,
                           .takes_agents_over = takes_agents_over_,
                           .output_folder = std::to_string(number_)});
  drive(coordinator, writer.status());
  return end(coordinator.ending(), results, *workspace.record, writer);
}

RunState Epoch::end(const Coordinator::Ending& ending, ResultKeeper& results, const Record& record,
                    journal::Writer& writer) {
  further_jobs_.end_all();
  const bool has_open_attempts = !record.open_attempts().empty();
  world_->has_lost_reports |= has_open_attempts;
  // The agents' leases must be over before their unfinished attempts are undone.
  if (has_open_attempts) job_->advance_by(world_->timing.silence());
  // A further job may outlast its cancelling, so the next run undoes what it leaves open.
  if (!has_open_attempts || !world_->scenario.is_elastic) results.finish(ending.state == RunState::succeeded);
  writer.end(ending.state, "");
  require_same(writer.status(), journal_->read());
  for (const AllocationStatus& job : writer.status().allocations)
    require(job.end.has_value(), "a job", "is left when the run has ended");
  return writer.status().state;
}

}  // namespace weft::test
