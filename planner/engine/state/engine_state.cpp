#include "planner/engine/state/engine_state.hpp"

#include <algorithm>

#include "weft/model/local_path.hpp"

namespace weft::engine {

EngineState::EngineState(const Costs& first_costs, const Plan& plan, EngineOptions engine_options)
    : costs(&first_costs),
      options(engine_options),
      tasks(*costs),
      dependencies(workflow()),
      retries(*costs),
      queues(*costs, plan),
      nodes(*costs, queues, retries),
      health(costs->node_count(), commands),
      stager(*costs, queues, health, commands, !follows_plan(options.policy), options.files_travel),
      estimator(*costs),
      replan_trigger(*costs, plan.makespan),
      spending(*costs, plan),
      limits(workflow()),
      jobs(options.further_jobs) {
  for (const NodeId id : costs->nodes()) {
    if (jobs.job_on(id) != nullptr) health.on_lost(id);
  }
}

void EngineState::grow(const Costs& grown) {
  for (const TaskId task : queues.order()) {
    if (tasks.is_pending(task)) queues.set_stage(task, Stage::waiting);
  }
  if (grown.node_count() > costs->node_count()) {
    // A new node may be fast enough for the tasks that could not end in time.
    holds.lift_all(Hold::deadline);
    limits.set_deferred_task(std::nullopt);
  }
  costs = &grown;
  tasks.grow(grown);
  queues.grow(grown);
  retries.grow(grown);
  health.grow(grown.node_count());
  stager.grow(grown);
  estimator.grow(grown);
  replan_trigger.grow(grown);
  spending.grow(grown.node_count());
  nodes.grow(grown);
  dependencies = DependencyTracker(workflow());
}

bool EngineState::may_speculate(TaskId task) const {
  const Step& step = workflow().step_of(task);
  if (!step.rules().speculates || !options.runs_second_attempts) return false;
  // The reader refuses no task that has the key only from `defaults`.
  const auto is_local = [&](FileId file) { return is_node_local(workflow().files[file].path); };
  return workflow().tasks[task].role == Role::work && step.nodes == 1 && !step.rules().loops() &&
         !step.checkpoint().is_set() &&
         (!step.batch || (step.batch->output.empty() && step.batch->errors.empty())) &&
         std::ranges::all_of(workflow().tasks[task].outputs, is_local);
}

double EngineState::price_of(TaskId task, Seconds length) const {
  double price = spending.price_of(node(queues.node_of(task)), costs->needs(task), length);
  for (const NodeId partner : queues.partners_of(task))
    price += spending.price_of(node(partner), costs->needs(task), length);
  return price;
}

Seconds EngineState::time_to_save(const Checkpoint& checkpoint, NodeId id) const {
  const JobTable::Job* const job = jobs.job_on(id);
  const Seconds for_run = limits.time_to_save(checkpoint);
  return job == nullptr ? for_run : sooner(for_run, job->start + checkpoint.time_to_save_within(job->length));
}

Seconds EngineState::start_of_unsaved_work(TaskId task) const {
  const auto local = loops.local_state(task);
  return local ? local->since : tasks[task].started;
}

bool EngineState::is_at_limit_of_job(TaskId task, Seconds now) const {
  const JobTable::Job* const job = jobs.job_on(queues.node_of(task));
  if (job == nullptr) return false;
  const Checkpoint& checkpoint = limits.checkpoint_of(workflow().step_of(task));
  // An agent's clock may be a little behind.
  return now + Seconds{1} >=
         job->start + (checkpoint.is_set() ? checkpoint.time_to_save_within(job->length) : job->length);
}

Seconds EngineState::deadline_on(NodeId id) const {
  const JobTable::Job* const job = jobs.job_on(id);
  return sooner(limits.deadline(), job == nullptr ? kNever : job->deadline());
}

void EngineState::stop_attempt(TaskId task) {
  commands.emplace_back(StopAttempt{{task, tasks[task].attempts}, queues.node_of(task)});
}

void EngineState::stop_all_attempts() {
  for (const NodeId id : costs->nodes()) {
    for (const TaskId task : nodes.running_on(id)) stop_attempt(task);
  }
}

}  // namespace weft::engine
