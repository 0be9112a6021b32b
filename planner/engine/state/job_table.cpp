#include "planner/engine/state/job_table.hpp"

#include <algorithm>
#include <span>

namespace weft::engine {

JobTable::JobTable(const JobKinds* kinds)
    : is_elastic_(kinds != nullptr),
      kinds_(is_elastic_ ? *kinds : JobKinds{}),
      job_of_node_(kinds_.own_nodes),
      used_(kinds_.quotas.size()) {
  for (const JobKind& kind : kinds_.kinds) {
    for (int job = 0; job < kind.most_jobs; ++job) {
      const auto index = static_cast<std::uint32_t>(jobs_.size());
      jobs_.push_back({histories_.size(), static_cast<NodeId>(job_of_node_.size())});
      for (int node = 0; node < kind.nodes; ++node) job_of_node_.add(index);
    }
    histories_.emplace_back(kind);
  }
}

std::vector<NodeId> JobTable::nodes_of(const Job& job) const {
  std::vector<NodeId> nodes(kind_of(job).nodes);
  for (std::size_t index = 0; index < nodes.size(); ++index)
    nodes[index] = static_cast<NodeId>(index_of(job.node) + index);
  return nodes;
}

bool JobTable::suits(const Costs& costs, TaskId task, NodeId node) const {
  const Step& step = costs.workflow().step_of(task);
  const Job* const job = job_on(node);
  if (job == nullptr) return step.nodes == 1 && costs.can_run(task, node);
  if (step.rules().takes_no_core) return false;
  const auto can_run = [&](const JobKind& kind) {
    return kind.nodes == step.nodes && costs.can_run(task, kind.first_node);
  };
  const JobKind& kind = kind_of(*job);
  if (node != job->node || !can_run(kind) || (is_closed(job->kind) && job->state == State::none))
    return false;
  if (kind.is_default || !step.constraint.partitions.empty()) return true;
  return (step.nodes > 1 || !costs.can_run(task, NodeId{0})) &&
         std::ranges::none_of(kinds(), [&](const JobKind& any) { return any.is_default && can_run(any); });
}

Seconds JobTable::time_until_up(NodeId node, Seconds now) const {
  const Job* const job = job_on(node);
  if (job == nullptr || job->state == State::running) return Seconds{0};
  return job->state == State::queued ? later(job->start - now, Seconds{0}) : kind_of(*job).wait;
}

std::optional<std::size_t> JobTable::full_quota(std::size_t kind, const Resources& each) const {
  const JobAmount amount = JobAmount::of(kinds()[kind].nodes, each);
  for (const std::size_t quota : kinds()[kind].quotas) {
    if (!quotas()[quota].covers(used_[quota] + amount)) return quota;
  }
  return std::nullopt;
}

bool JobTable::had_longest_time(TaskId task, NodeId node, Seconds start) const {
  const Job& job = *job_on(node);
  return job.deadline() - start >= kind_of(job).longest * 0.8 || needs_.has_missed_longest_jobs(task);
}

bool JobTable::is_longest_and_unused(const Job* job) const {
  return job != nullptr && job->state == State::running && !job->has_run_task &&
         job->length >= kind_of(*job).longest * 0.9;
}

bool JobTable::is_best_chance(TaskId task, NodeId node) const {
  return is_longest_and_unused(job_on(node)) && needs_.has_missed_longest_jobs(task);
}

void JobTable::on_task_started(NodeId node) {
  if (job_on(node) != nullptr) entry_on(node).has_run_task = true;
}

void JobTable::on_too_short(TaskId task, NodeId node) {
  if (const Job* const job = job_on(node); is_longest_and_unused(job)) needs_.on_missed(task, job->start);
}

void JobTable::count(const Job& job, bool is_added) {
  const JobAmount amount = JobAmount::of(kind_of(job).nodes, job.each);
  for (const std::size_t quota : kind_of(job).quotas)
    used_[quota] = is_added ? used_[quota] + amount : used_[quota] - amount;
}

/// The jobs that still wait count too, or else a queue that has stopped would seem quick.
void JobTable::update_wait(std::size_t kind) {
  JobKind& known = kinds_.kinds[kind];
  int count = 0;
  Seconds total{0};
  for (const Job& job : std::span(jobs_).subspan(job_of_node_[known.first_node], known.most_jobs)) {
    if (job.state != State::queued) continue;
    total += job.start - job.asked;
    ++count;
  }
  known.wait = histories_[kind].mean_wait_with(total, count);
}

void JobTable::on_asked(NodeId node, const Resources& each, Seconds length, Seconds now) {
  Job& job = entry_on(node);
  job = {job.kind, job.node, State::queued, each, now, now + kind_of(job).wait, length};
  count(job, true);
}

void JobTable::on_expected(NodeId node, Seconds start) {
  Job& job = entry_on(node);
  job.start = start;
  update_wait(job.kind);
}

void JobTable::on_started(NodeId node, const Resources& each, Seconds deadline, Seconds now) {
  Job& job = entry_on(node);
  JobKind& kind = kinds_.kinds[job.kind];
  kind.longest = histories_[job.kind].note_start(job.length, deadline - now, kind.longest);
  count(job, false);
  job.each = least_of(most_of(job.each, each), kind.capacity);
  count(job, true);
  job.state = State::running;
  job.start = now;
  job.length = deadline - now;
  histories_[job.kind].note_wait(now - job.asked);
  update_wait(job.kind);
}

void JobTable::on_ended(NodeId node, Seconds now) {
  Job& job = entry_on(node);
  count(job, false);
  if (std::exchange(job.state, State::none) != State::queued) return;
  // A job that was given up shows only that the wait is longer than its own.
  KindHistory& history = histories_[job.kind];
  if (now - job.asked > history.mean_wait()) history.note_wait(job.start - job.asked);
  update_wait(job.kind);
}

}  // namespace weft::engine
