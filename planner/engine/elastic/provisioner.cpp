#include "planner/engine/elastic/provisioner.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace weft::engine {

using JobState = JobTable::State;

void Provisioner::adopt(const std::vector<PlannedJob>& jobs) {
  for (auto& [node, use] : uses_) {
    use.tasks.clear();
    use.coming.clear();
  }
  for (const PlannedJob& planned : jobs) {
    Use& use = uses_[planned.node];
    if (planned.is_new) {
      use.coming.push_back(planned);
      continue;
    }
    use.tasks.assign(planned.tasks.begin(), planned.tasks.end());
    if (planned.is_retired && state_->jobs.job_on(planned.node)->state == JobState::running)
      state_->jobs.on_leaving(planned.node);
  }
}

void Provisioner::wake_at(Seconds time, Seconds now) {
  if (time > now) next_review_ = sooner(next_review_, time);
}

bool Provisioner::is_planned_on(TaskId task, const Job& job) const {
  return state_->tasks.is_pending(task) && state_->queues.node_of(task) == job.node &&
         !state_->holds.has(task, Hold::job) && !state_->holds.has(task, Hold::deadline);
}

bool Provisioner::has_lost_node(const Job& job) const {
  return std::ranges::any_of(state_->jobs.nodes_of(job),
                             [&](NodeId node) { return state_->health.state(node) == NodeState::lost; });
}

bool Provisioner::is_needed(const Job& job) {
  std::deque<TaskId>& tasks = uses_[job.node].tasks;
  while (!tasks.empty() && !is_planned_on(tasks.front(), job)) tasks.pop_front();
  return !tasks.empty() || has_ready_task(job) || !state_->nodes.is_empty(job.node);
}

void Provisioner::review(Seconds now) {
  next_review_ = kNever;
  const std::vector<Job>& jobs = state_->jobs.jobs();
  const bool has_backlog = state_->queues.promised_on(NodeId{0}).cores > 0 ||
                           std::ranges::any_of(jobs, [&](const Job& job) { return has_ready_task(job); });
  for (const Job& job : jobs) {
    if (job.state == JobState::queued) review_queued(job, has_backlog, now);
    if (job.state == JobState::running) review_running(job, now);
    if (job.state == JobState::leaving) review_leaving(job, now);
  }
  // A plan that is being made counts on the jobs as they were.
  if (state_->replan_trigger.is_replanning()) return;
  std::vector<std::pair<Seconds, const Job*>> due;
  for (const Job& job : jobs) {
    if (job.state != JobState::none || state_->jobs.is_closed(job.kind)) continue;
    if (const auto start = due_start(job, now)) due.emplace_back(*start, &job);
  }
  std::ranges::sort(due);
  for (const auto& [start, job] : due) ask_for(*job, now);
}

std::optional<Seconds> Provisioner::due_start(const Job& job, Seconds now) {
  // A job that is late delays the whole run, while one that is early only idles.
  constexpr double kMargin = 1.5;
  const Seconds wait = state_->jobs.kind_of(job).wait * kMargin;
  const auto use = uses_.find(job.node);
  while (use != uses_.end() && !use->second.coming.empty()) {
    PlannedJob& planned = use->second.coming.front();
    // The last tasks are the least likely to have started elsewhere.
    while (!planned.tasks.empty() && !is_planned_on(planned.tasks.back(), job)) planned.tasks.pop_back();
    if (planned.tasks.empty()) {
      use->second.coming.pop_front();
      continue;
    }
    // A task that could not follow the plan to another node may be what the planned ones wait for.
    if (planned.start - wait > now && has_ready_task(job) &&
        state_->queues.slot(first_ready_task(job)).start <= now) {
      use->second.coming.push_front(job_for_ready_tasks(job, now));
      return now;
    }
    wake_at(planned.start - wait, now);
    const bool is_due =
        planned.start - wait <= now + kLaunchCost && (planned.is_certain || has_ready_task(job));
    return is_due ? std::optional(planned.start) : std::nullopt;
  }
  return has_ready_task(job) ? std::optional(now + wait) : std::nullopt;
}

TaskId Provisioner::first_ready_task(const Job& job) const {
  const RunQueues& queues = state_->queues;
  const auto& ranks =
      queues.ready_on(job.node).empty() ? queues.fetching_on(job.node) : queues.ready_on(job.node);
  return queues.order()[*ranks.begin()];
}

/// A retry may go to nodes for which the plan has no job.
PlannedJob Provisioner::job_for_ready_tasks(const Job& job, Seconds now) const {
  const TaskId task = first_ready_task(job);
  return {.kind = job.kind,
          .each = state_->jobs.kind_of(job).shape_for(state_->retries.demand(task, job.node)),
          .start = now,
          .end = now + later(state_->estimator.run_time(task, job.node), state_->jobs.least_time(task)),
          .tasks = {task}};
}

/// A job ends when its work does, so a generous limit costs only the chance to start early by backfilling.
Seconds Provisioner::length_for(const PlannedJob& planned, Seconds now) const {
  constexpr double kMargin = 3;
  constexpr Seconds kLeast{180};
  const JobKind& kind = state_->jobs.kinds()[planned.kind];
  // It may start at once, and hold its nodes until its tasks are ready.
  Seconds length =
      ((planned.end - planned.start) * kMargin) + sooner(kind.wait, planned.end - planned.start) + kLeast;
  for (const TaskId task : planned.tasks) {
    if (state_->estimator.is_unknown(task))
      length = std::max({length, kind.usual, state_->retries.timeout(task).value_or(Seconds{0}) + kLeast});
  }
  return state_->jobs.length_to_ask(planned.kind,
                                    sooner(length, later(state_->limits.deadline() - now, kLeast)));
}

void Provisioner::ask_for(const Job& job, Seconds now) {
  Use& use = uses_[job.node];
  const PlannedJob planned = use.coming.empty() ? job_for_ready_tasks(job, now) : use.coming.front();
  if (const auto quota = state_->jobs.full_quota(job.kind, planned.each); quota && has_ready_task(job))
    make_way(*quota, planned, now);
  if (state_->jobs.full_quota(job.kind, planned.each)) return;
  if (!use.coming.empty()) use.coming.pop_front();
  use.tasks.assign(planned.tasks.begin(), planned.tasks.end());
  const Seconds length = length_for(planned, now);
  state_->jobs.on_asked(job.node, planned.each, length, now);
  state_->commands.emplace_back(AskForJob{job.node, job.kind, planned.each, length});
  on_change(job);
  wake_at(job.start, now);
}

/// A task that is ready goes before the tasks that an idle job waits for.
void Provisioner::make_way(std::size_t quota, const PlannedJob& wanted, Seconds now) {
  if (now < next_giving_way_) return wake_at(next_giving_way_, now);
  for (const Job& job : state_->jobs.jobs()) {
    const bool is_idle = (job.state == JobState::queued || job.state == JobState::running) &&
                         !has_ready_task(job) && state_->nodes.is_empty(job.node);
    if (!is_idle || std::ranges::count(state_->jobs.kind_of(job).quotas, quota) == 0) continue;
    // Its like would only go to the back of the queue. Once it has started, a new plan can use it.
    if (job.state == JobState::queued && job.kind == wanted.kind && job.each.covers(wanted.each)) continue;
    state_->replan_trigger.on_disruption("a job made way for another");
    // Jobs that made way for each other in turn would never start, so the pause doubles until a task runs.
    next_giving_way_ = now + pause_in_giving_way_;
    pause_in_giving_way_ = later(pause_in_giving_way_ * 2, Seconds{1});
    wake_at(now + kLaunchCost, now);
    if (job.state == JobState::queued) return end(job, now);
    state_->jobs.on_leaving(job.node);
    return review_leaving(job, now);
  }
}

void Provisioner::review_queued(const Job& job, bool has_backlog, Seconds now) {
  // A place in the queue costs nothing, and the job may start in time to take work from the others.
  if (!has_backlog && !state_->replan_trigger.is_replanning() && !is_needed(job)) return end(job, now);
  if (now >= job.start) on_job_expected(job.node, now + later((now - job.asked) / 2, Seconds{1}), now);
  wake_at(job.start, now);
}

void Provisioner::review_running(const Job& job, Seconds now) {
  // Only its running tasks are worth waiting for a lost node.
  if (state_->nodes.is_empty(job.node) && has_lost_node(job)) return state_->jobs.on_leaving(job.node);
  wake_at(job.deadline(), now);
  Seconds& idle_since = uses_[job.node].idle_since;
  idle_since = is_needed(job) ? kNever : sooner(idle_since, now);
  // A glob or a sub-workflow may be about to add tasks that the plan does not know of.
  const auto is_being_read = [&](const auto& expansion) {
    return state_->tasks[expansion.first].is_admitted && !state_->tasks.is_finished(expansion.first);
  };
  const bool may_grow =
      idle_since != kNever && std::ranges::any_of(state_->workflow().expansions, is_being_read);
  Seconds patience = may_grow ? state_->jobs.kind_of(job).wait : Seconds{0};
  // A workflow tool looks only this often whether its jobs have ended, and then submits the next.
  constexpr Seconds kBetweenPolls{20};
  const auto is_script = [&](TaskId task) { return state_->rules_of(task).capture == Capture::script; };
  if (idle_since != kNever && std::ranges::any_of(state_->nodes.running_on(NodeId{0}), is_script))
    patience = later(state_->jobs.kind_of(job).wait, kBetweenPolls);
  const Seconds leaves = idle_since + patience;
  wake_at(leaves, now);
  if (now < job.deadline() && (now < leaves || state_->replan_trigger.is_replanning())) return;
  state_->jobs.on_leaving(job.node);
}

void Provisioner::review_leaving(const Job& job, Seconds now) {
  Use& use = uses_[job.node];
  if (!state_->nodes.is_empty(job.node)) {
    wake_at(job.deadline(), now);
    if (now < job.deadline() || std::exchange(use.has_stopped_tasks, true)) return;
    for (const TaskId task : state_->nodes.running_on(job.node)) state_->stop_attempt(task);
    return;
  }
  DataStager& stager = state_->stager;
  if (!use.files) use.files = stager.files_on(job.node);
  const auto stays = [&](NodeId node) {
    const Job* const other = state_->jobs.job_on(node);
    return other == nullptr || other->state == JobState::running;
  };
  const bool is_lost = state_->health.state(job.node) == NodeState::lost;
  std::erase_if(*use.files,
                [&](FileId file) { return is_lost || !stager.keep_elsewhere(file, NodeId{0}, stays); });
  if (use.files->empty() && (is_lost || !stager.is_source(job.node))) end(job, now);
}

void Provisioner::end(const Job& job, Seconds now) {
  Use& use = uses_[job.node];
  if (is_needed(job))
    state_->replan_trigger.on_disruption(fmt::format("a job in {} ended", state_->jobs.kind_of(job).name));
  use = {.coming = std::move(use.coming)};
  for (const NodeId node : job.is_up() ? state_->jobs.nodes_of(job) : std::vector<NodeId>())
    recovery_->on_job_gone_from(node);
  state_->jobs.on_ended(job.node, now);
  state_->commands.emplace_back(EndJob{job.node});
  on_change(job);
  if (!state_->jobs.is_closed(job.kind)) return;
  // No job will follow it, so its tasks need another place.
  ready_->invalidate_queues();
  wake_at(now + kLaunchCost, now);
}

void Provisioner::on_change(const Job& job) {
  for (const NodeId node : state_->jobs.nodes_of(job))
    state_->nodes.set_capacity(node, job.state == JobState::none ? state_->node(node).capacity : job.each);
  for (const TaskId task : state_->holds.all_with(Hold::job)) {
    if (state_->queues.node_of(task) == job.node) ready_->lift_hold(task, Hold::job);
  }
}

void Provisioner::on_job_expected(NodeId node, Seconds start, Seconds now) {
  const Job& job = *state_->jobs.job_on(node);
  if (std::chrono::abs(start - job.start) > state_->replan_trigger.slack(now))
    state_->replan_trigger.on_disruption(
        fmt::format("a job in {} is still in the queue", state_->jobs.kind_of(job).name));
  state_->jobs.on_expected(node, start);
}

void Provisioner::on_job_started(NodeId node, const Resources& each, Seconds deadline, Seconds now) {
  const Job& job = *state_->jobs.job_on(node);
  if (std::chrono::abs(now - job.start) > state_->replan_trigger.slack(now) || !is_needed(job))
    state_->replan_trigger.on_disruption(
        fmt::format("a job in {} has started", state_->jobs.kind_of(job).name));
  state_->jobs.on_started(node, each, deadline, now);
  for (const NodeId joined : state_->jobs.nodes_of(job)) {
    state_->health.on_rejoined(joined);
    state_->stager.on_node_up(joined);
  }
  on_change(job);
}

void Provisioner::on_job_failed(NodeId node, bool is_for_good, Seconds now) {
  const Job& job = *state_->jobs.job_on(node);
  state_->jobs.on_failed(job.kind, is_for_good);
  end(job, now);
  ready_->invalidate_queues();
}

void Provisioner::on_job_inherited(NodeId node, const Resources& each, Seconds length, Seconds asked) {
  state_->jobs.on_asked(node, least_of(each, state_->node(node).capacity), length, asked);
  on_change(*state_->jobs.job_on(node));
}

void Provisioner::on_attempt_ended(const AttemptEnd& end) {
  next_giving_way_ = pause_in_giving_way_ = Seconds{0};
  if (end.result.outcome == Outcome::stopped && !end.result.has_new_checkpoint &&
      state_->is_at_limit_of_job(end.attempt.task, end.end))
    state_->jobs.on_cut_off(end.attempt.task, end.end - state_->start_of_unsaved_work(end.attempt.task));
}

}  // namespace weft::engine
