#include "planner/engine/replanning/snapshot.hpp"

#include <algorithm>

namespace weft::engine {

namespace {

/// The finished members of a sweep show how large the outputs of the others will be.
void guess_output_sizes(const EngineState& state, ReplanInput& input) {
  struct Mean {
    double total = 0;
    double count = 0;
  };
  const Workflow& workflow = state.workflow();
  IdVector<StepId, Mean> means(workflow.steps.size());
  for (const TaskId task : workflow.tasks.ids()) {
    if (state.tasks[task].state != TaskState::succeeded) continue;
    means[workflow.tasks[task].step].total += input.tasks[task].growth_per_file;
    ++means[workflow.tasks[task].step].count;
  }
  for (const TaskId task : input.order) {
    const Mean& mean = means[workflow.tasks[task].step];
    if (mean.count > 0) input.tasks[task].growth_per_file = mean.total / mean.count;
  }
}

void add_running_tasks(const EngineState& state, ReplanInput& input) {
  for (const NodeId node : state.costs->nodes()) {
    Resources room = state.node(node).capacity;
    for (const TaskId task : state.nodes.running_on(node)) {
      if (state.rules_of(task).takes_no_core) continue;
      // The tasks that a node only holds are short and have no room yet, so they count as ended.
      if (!room.covers(state.costs->needs(task))) break;
      room -= state.costs->needs(task);
      const Seconds age = input.now - state.tasks[task].started;
      input.tasks[task].phase = ReplanInput::Phase::running;
      input.tasks[task].wait = later(state.estimator.time_left(task, node, age), kLaunchCost);
      input.account.spent += state.price_of(task, age);
      if (const std::span<const NodeId> partners = state.queues.partners_of(task); !partners.empty())
        input.partners[task] = {partners.begin(), partners.end()};
    }
  }
}

/// A guess of one second would never be worth a job. So until one of them ends, such tasks count as being as
/// long as the oldest that is running.
void add_jobs(const EngineState& state, ReplanInput& input) {
  ReplanInput::Elastic elastic{state.jobs, state.retries, PerTask<bool>(state.costs->task_count())};
  IdVector<StepId, bool> is_unknown(state.workflow().steps.size());
  double stretch = 1;
  for (const TaskId task : input.order) {
    if (!state.estimator.is_unknown(task)) continue;
    elastic.is_unknown[task] = is_unknown[state.workflow().tasks[task].step] = true;
    const ReplanInput::OfTask& known = input.tasks[task];
    if (known.phase == ReplanInput::Phase::running)
      stretch = std::max(stretch, (input.now - state.tasks[task].started + known.wait) /
                                      state.estimator.run_time(task, known.node));
  }
  for (const StepId step : is_unknown.ids())
    input.corrections.steps[step].factor *= is_unknown[step] ? stretch : 1;
  input.elastic = std::make_shared<ReplanInput::Elastic>(std::move(elastic));
}

}  // namespace

ReplanInput snapshot_of(const EngineState& state, Seconds now, std::string reason) {
  ReplanInput input{.costs = state.costs,
                    .now = now,
                    .reason = std::move(reason),
                    .corrections = state.estimator.corrections(),
                    .caution = state.estimator.caution(),
                    .plan_cost = state.spending.plan_cost(),
                    .account = state.spending.account(now)};
  for (const NodeId node : state.costs->nodes()) {
    const JobTable::Job* const job = state.jobs.job_on(node);
    if (state.health.state(node) != NodeState::up && (job == nullptr || job->is_up()))
      input.corrections.node_slowdowns[node] = Corrections::kOutOfUse;
  }
  input.tasks.reserve(state.costs->task_count());
  for (const TaskId task : state.costs->tasks()) {
    ReplanInput::OfTask known{.node = state.queues.node_of(task),
                              .growth_per_file = state.stager.growth_per_file(task)};
    if (state.tasks.is_pending(task)) {
      known.phase = ReplanInput::Phase::unstarted;
      known.wait =
          state.stager.time_to_stage(task, known.node, state.estimator.link_slowdowns(), now, std::nullopt);
    } else {
      known.has_set_up = state.tasks[task].attempts > 0;
    }
    input.tasks.add(known);
  }
  add_running_tasks(state, input);
  std::ranges::copy_if(state.queues.order(), std::back_inserter(input.order),
                       [&](TaskId task) { return !state.tasks.is_finished(task); });
  guess_output_sizes(state, input);
  if (state.jobs.is_elastic()) add_jobs(state, input);
  return input;
}

}  // namespace weft::engine
