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
      jobs_.push_back({records_.size(), static_cast<NodeId>(job_of_node_.size())});
      for (int node = 0; node < kind.nodes; ++node) job_of_node_.add(index);
    }
    records_.push_back({.mean_wait = kind.wait, .most_asked = kind.longest});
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

Seconds JobTable::least_time(TaskId task) const {
  const auto entry = least_times_.find(task);
  return entry == least_times_.end() ? Seconds{0} : entry->second;
}

Seconds JobTable::length_to_ask(std::size_t kind, Seconds wanted) const {
  return sooner(wanted + records_[kind].shortfall, records_[kind].most_asked);
}

bool JobTable::had_longest_time(TaskId task, NodeId node, Seconds start) const {
  const Job& job = *job_on(node);
  return job.deadline() - start >= kind_of(job).longest * 0.8 || has_missed_longest_jobs(task);
}

bool JobTable::is_longest_and_unused(const Job* job) const {
  return job != nullptr && job->state == State::running && !job->has_run_task &&
         job->length >= kind_of(*job).longest * 0.9;
}

/// The first may only have waited for the task's parents.
bool JobTable::has_missed_longest_jobs(TaskId task) const {
  const auto entry = missed_.find(task);
  return entry != missed_.end() && entry->second.size() > 2;
}

bool JobTable::is_best_chance(TaskId task, NodeId node) const {
  return is_longest_and_unused(job_on(node)) && has_missed_longest_jobs(task);
}

void JobTable::on_task_started(NodeId node) {
  if (job_on(node) != nullptr) entry_on(node).has_run_task = true;
}

void JobTable::on_passed_over(TaskId task, NodeId node) {
  if (const Job* const job = job_on(node); is_longest_and_unused(job)) missed_[task].insert(job->start);
}

void JobTable::count(const Job& job, bool is_added) {
  const JobAmount amount = JobAmount::of(kind_of(job).nodes, job.each);
  for (const std::size_t quota : kind_of(job).quotas)
    used_[quota] = is_added ? used_[quota] + amount : used_[quota] - amount;
}

void JobTable::note_wait(std::size_t kind, Seconds wait) {
  constexpr double kMostRemembered = 8;
  Record& record = records_[kind];
  record.waits = std::min(record.waits + 1, kMostRemembered);
  record.mean_wait += (wait - record.mean_wait) / record.waits;
  update_wait(kind);
}

/// The jobs that still wait count too, or else a queue that has stopped would seem quick.
void JobTable::update_wait(std::size_t kind) {
  JobKind& known = kinds_.kinds[kind];
  double count = records_[kind].waits;
  Seconds total = records_[kind].mean_wait * count;
  for (const Job& job : std::span(jobs_).subspan(job_of_node_[known.first_node], known.most_jobs)) {
    if (job.state != State::queued) continue;
    total += job.start - job.asked;
    ++count;
  }
  known.wait = total / count;
}

/// A job has less time than it asked for if its agents joined late, or if the site's policy shortened it. The
/// next job asks for that much more, and only if that cannot help do longer jobs count as impossible.
void JobTable::note_length(std::size_t kind, Seconds asked, Seconds granted) {
  constexpr Seconds kLatestJoining{420};
  Record& record = records_[kind];
  Seconds& longest = kinds_.kinds[kind].longest;
  record.most_granted = later(record.most_granted, granted);
  // Both may be infinite.
  record.shortfall = granted < asked ? sooner(asked - granted, kLatestJoining) : Seconds{0};
  if (granted >= asked * 0.9) {
    if (granted > longest) longest = record.most_asked;
  } else if (asked - granted > kLatestJoining || asked >= record.most_asked) {
    longest = sooner(record.most_granted, record.most_asked);
  }
  longest = later(longest, sooner(granted, record.most_asked));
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
  note_length(job.kind, job.length, deadline - now);
  count(job, false);
  job.each = least_of(most_of(job.each, each), kind.capacity);
  count(job, true);
  job.state = State::running;
  job.start = now;
  job.length = deadline - now;
  records_[job.kind].failures = 0;
  note_wait(job.kind, now - job.asked);
}

void JobTable::on_ended(NodeId node, Seconds now) {
  Job& job = entry_on(node);
  count(job, false);
  if (std::exchange(job.state, State::none) != State::queued) return;
  // A job that was given up shows only that the wait is longer than its own.
  now - job.asked > records_[job.kind].mean_wait ? note_wait(job.kind, job.start - job.asked)
                                                 : update_wait(job.kind);
}

void JobTable::on_failed(std::size_t kind, bool is_for_good) {
  constexpr int kMostFailures = 3;
  records_[kind].is_closed |= ++records_[kind].failures >= kMostFailures || is_for_good;
}

void JobTable::on_cut_off(TaskId task, Seconds age) { least_times_[task] = later(least_time(task), age) * 2; }

}  // namespace weft::engine
