#include "tests/chaos/simulated_further_jobs.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

namespace weft::test {

SimulatedFurtherJobs::SimulatedFurtherJobs(World& world, InvariantChecker& checker, SimulatedQueue& queue,
                                           AgentSessions& sessions, int coordinator)
    : world_(&world),
      checker_(&checker),
      queue_(&queue),
      sessions_(&sessions),
      platform_(world.scenario.platform) {
  for (const NodeId id : platform_.nodes.ids()) {
    if (world.scenario.is_own(id)) {
      sessions.add_node(platform_.nodes[id].name);
    } else {
      sessions.add_vacancy();
      platform_.nodes[id].name += fmt::format(".{}", coordinator);
    }
  }
}

std::vector<NodeId> SimulatedFurtherJobs::nodes_of(const Job& job) const {
  std::vector<NodeId> nodes(world_->scenario.further_jobs.kinds[job.ask.kind].nodes);
  for (std::size_t rank = 0; rank < nodes.size(); ++rank)
    nodes[rank] = static_cast<NodeId>(index_of(job.ask.node) + rank);
  return nodes;
}

void SimulatedFurtherJobs::expect_agents(const Job& job) {
  for (std::size_t rank = 0; const NodeId node : nodes_of(job))
    sessions_->reassign(node, SimulatedQueue::alias_of(job.id, rank++));
}

std::vector<NodeId> SimulatedFurtherJobs::take_over(const RunStatus& past) {
  std::vector<NodeId> started;
  for (const auto& [id, found] : queue_->jobs()) {
    if (found.is_released) continue;
    const auto known = std::ranges::find(past.allocations, id, &AllocationStatus::job_id);
    Job job{found.ask, id};
    if (known == past.allocations.end() || !past.unended_jobs.contains(id)) {
      for (const NodeId node : nodes_of(job)) checker_->on_local_disk_lost(node);
      queue_->release(id);
      continue;
    }
    const std::optional<Seconds> start = known->start;
    job.has_started = start.has_value();
    inherited_ages_[job.ask.node] = start ? std::optional(past.elapsed - *start) : std::nullopt;
    for (std::size_t rank = 0; const NodeId node : nodes_of(job)) {
      platform_.nodes[node].name = found.names[rank++];
      if (start) started.push_back(node);
    }
    expect_agents(jobs_[found.ask.node] = job);
    ++(*world_->tally)["further job taken over"];
  }
  return started;
}

std::vector<InheritedJob> SimulatedFurtherJobs::inherited() const {
  std::vector<InheritedJob> inherited;
  for (const auto& [node, age] : inherited_ages_) {
    const Job& job = jobs_.at(node);
    inherited.push_back({node, job.id, job.ask.each, job.ask.length,
                         age ? std::optional(start_of(job)) : std::nullopt, age.value_or(Seconds{0})});
  }
  return inherited;
}

void SimulatedFurtherJobs::require_within_quotas() const {
  const JobKinds& kinds = world_->scenario.further_jobs;
  std::vector<JobAmount> used(kinds.quotas.size());
  for (const auto& [node, job] : jobs_) {
    const JobKind& kind = kinds.kinds[job.ask.kind];
    for (const std::size_t quota : kind.quotas) {
      used[quota] = used[quota] + JobAmount::of(kind.nodes, job.ask.each);
      require(kinds.quotas[quota].covers(used[quota]), "the run", "has more jobs than a quota allows");
    }
  }
}

void SimulatedFurtherJobs::ask(const AskForJob& ask) {
  const JobKind& kind = world_->scenario.further_jobs.kinds[ask.kind];
  require(kind.capacity.covers(ask.each) && ask.length <= kind.longest, "a job", "asks for too much");
  require(jobs_.try_emplace(ask.node, Job{ask}).second, "a job", "is asked for on the nodes of another");
  require_within_quotas();
}

void SimulatedFurtherJobs::end(NodeId node) {
  const auto entry = jobs_.extract(node);
  require(!entry.empty(), "a job", "is ended twice");
  const Job& job = entry.mapped();
  for (auto* const events : {&events_, &ends_})
    std::erase_if(*events, [&](const JobEvent& event) { return event.node == node; });
  for (const NodeId any : nodes_of(job)) {
    sessions_->reassign(any, "");
    checker_->on_local_disk_lost(any);
  }
  if (job.id.empty() || !queue_->jobs().contains(job.id)) return;
  const SimulatedQueue::Job& in_queue = queue_->jobs().at(job.id);
  if (job.has_started && !job.is_over)
    ++(*world_
            ->tally)[world_->now < in_queue.deadline ? "further job left" : "further job reached its limit"];
  queue_->release(job.id);
}

void SimulatedFurtherJobs::end_all() {
  while (!jobs_.empty()) end(jobs_.begin()->first);
}

void SimulatedFurtherJobs::withdraw_queued() {
  for (auto& [node, job] : jobs_) {
    if (!job.has_started && !std::exchange(job.is_over, true) && !job.id.empty()) queue_->release(job.id);
  }
}

void SimulatedFurtherJobs::submit(Job& job) {
  const NodeId node = job.ask.node;
  if (world_->injects("further job delayed", 0.1)) return events_.push_back({node, JobEvent::What::delayed});
  if (world_->injects("further job refused", 0.03)) {
    job.is_over = true;
    return events_.push_back(
        {.node = node, .what = JobEvent::What::failed, .why = "refused", .is_for_good = true});
  }
  std::vector<std::string> names;
  for (const NodeId any : nodes_of(job)) names.push_back(platform_.nodes[any].name);
  job.id = queue_->submit(job.ask, std::move(names));
  expect_agents(job);
  events_.push_back({node, JobEvent::What::queued, job.id});
}

void SimulatedFurtherJobs::review(Job& job) {
  using State = SimulatedQueue::State;
  const SimulatedQueue::Job& seen = queue_->jobs().at(job.id);
  if (seen.state == State::pending && world_->random.below(4) == 0) {
    events_.push_back({.node = job.ask.node,
                       .what = JobEvent::What::expected,
                       .time = (seen.start - world_->now) * 3 * world_->random.fraction()});
  }
  if (!seen.has_ended()) return;
  job.is_over = true;
  for (const NodeId node : seen.state == State::node_failed ? std::vector<NodeId>() : nodes_of(job))
    sessions_->on_ended(node, "its job ended", seen.state == State::stopped);
  ends_.push_back({.node = job.ask.node,
                   .what = job.has_started ? JobEvent::What::ended : JobEvent::What::failed,
                   .why = "its job ended"});
}

void SimulatedFurtherJobs::poll() {
  if (jobs_.empty()) return;
  const bool asks_slurm = world_->random.below(8) == 0;
  bool has_submitted = false;
  for (auto& [node, job] : jobs_) {
    if (job.is_over) continue;
    if (job.id.empty()) {
      if (!std::exchange(has_submitted, true)) submit(job);
      continue;
    }
    // Its agents may have joined while the coordinator waited for the others.
    start_if_joined(job);
    if (asks_slurm) review(job);
  }
}

JobEvent SimulatedFurtherJobs::start_of(const Job& job) const {
  const SimulatedQueue::Job& seen = queue_->jobs().at(job.id);
  JobEvent started{.node = job.ask.node,
                   .what = JobEvent::What::started,
                   .time = seen.has_ended() ? kNever : seen.deadline - world_->now,
                   .each = job.ask.each};
  for (const NodeId node : nodes_of(job)) started.hosts.push_back(world_->scenario.platform.nodes[node].name);
  return started;
}

void SimulatedFurtherJobs::start_if_joined(Job& job) {
  if (job.has_started || job.is_over ||
      !std::ranges::all_of(nodes_of(job), [&](NodeId node) { return sessions_->is_up(node); }))
    return;
  job.has_started = true;
  events_.push_back(start_of(job));
  ++(*world_->tally)[nodes_of(job).size() > 1 ? "further job of several nodes joined" : "further job joined"];
}

bool SimulatedFurtherJobs::is_for_caller(const AgentEvent& event) {
  const NodeId node = node_of(event);
  if (world_->scenario.is_own(node)) return true;
  Job& job = std::prev(jobs_.upper_bound(node))->second;
  if (job.has_started) {
    if (std::holds_alternative<AgentJoined>(event)) ++(*world_->tally)["further job's agent returned"];
    return true;
  }
  start_if_joined(job);
  return false;
}

std::optional<AgentEvent> SimulatedFurtherJobs::take_event() {
  while (events_.empty()) {
    auto event = sessions_->take_event();
    if (event ? is_for_caller(*event) : ends_.empty()) return event;
    if (!event) events_ = std::exchange(ends_, {});
  }
  AgentEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

void SimulatedFurtherJobs::require_same_jobs_in(const RunStatus& status) const {
  if (!events_.empty()) return;
  std::ptrdiff_t count = 0;
  for (const auto& [node, job] : jobs_) {
    if (job.id.empty()) continue;
    const auto known = std::ranges::find(status.allocations, job.id, &AllocationStatus::job_id);
    require(known != status.allocations.end() && !known->end && status.unended_jobs.contains(job.id), "a job",
            "is in the queue, but not in the journal");
    ++count;
  }
  require(std::ranges::count_if(status.allocations, [](const AllocationStatus& job) { return !job.end; }) ==
              count,
          "a job", "is in the journal, but not in the queue");
}

}  // namespace weft::test
