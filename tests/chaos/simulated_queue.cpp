#include "tests/chaos/simulated_queue.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace weft::test {

std::string SimulatedQueue::alias_of(const std::string& id, std::size_t rank) {
  return fmt::format("{}.{}", id, rank);
}

std::string SimulatedQueue::submit(const AskForJob& ask, std::vector<std::string> names) {
  const Seconds wait = world_->scenario.further_jobs.kinds[ask.kind].wait * std::exp(world_->random.normal());
  std::string id = fmt::format("{}{:05}", own_job_, ++submitted_);
  jobs_[id] = {ask, std::move(names), world_->now + wait};
  return id;
}

void SimulatedQueue::release(const std::string& id) {
  Job& job = jobs_.at(id);
  job.is_released = true;
  if (job.state == State::pending) job.state = State::stopped;
  stop(job, Seconds(world_->random.below(3)));
}

void SimulatedQueue::stop(Job& job, Seconds delay) {
  job.signal = sooner(job.signal, world_->now + delay);
  job.kill = sooner(job.kill, job.signal + Seconds(5 * world_->random.below(2)));
}

void SimulatedQueue::start(const std::string& id, Job& job) {
  if (world_->injects("further job failing to start", 0.1)) return end(job, State::failed);
  job.state = State::running;
  const bool is_shortened = world_->injects("further job shortened", 0.05);
  job.deadline = world_->now + (job.ask.length * (is_shortened ? world_->random.fraction() : 1));
  for (std::size_t rank = 0; rank < job.names.size(); ++rank) {
    const SimulatedAgent::Grant grant{static_cast<NodeId>(index_of(job.ask.node) + rank), job.ask.each,
                                      static_cast<int>(job.names.size()), alias_of(id, rank)};
    const std::uint32_t process = job.processes.emplace_back(++world_->agents_started);
    agents_->try_emplace(process, *world_, *checker_, grant, own_job_, process);
  }
}

void SimulatedQueue::end(Job& job, State state) {
  job.state = state;
  for (const std::uint32_t process : job.processes) {
    if (auto agent = agents_->extract(process)) agent.mapped().die();
  }
}

void SimulatedQueue::advance_running(Job& job) {
  constexpr Seconds kTimeToEnd{60};
  World& world = *world_;
  if (!std::ranges::all_of(job.processes, [&](std::uint32_t any) { return agents_->contains(any); }))
    return end(job, State::failed);
  if (world.injects("further job's node failed", 0.0005)) return end(job, State::node_failed);
  if (world.injects("further job preempted", 0.002)) stop(job, Seconds{0});
  if (world.now >= job.deadline + kTimeToEnd && job.signal == kNever) {
    require(world.has_had_fault, "a job", "was kept until Slurm ended it");
    stop(job, Seconds{0});
  }
  if (world.now >= job.kill) return end(job, State::stopped);
  if (world.now < job.signal) return;
  for (const std::uint32_t process : job.processes) agents_->at(process).leave();
}

void SimulatedQueue::advance() {
  for (auto& [id, job] : jobs_) {
    if (job.state == State::running) advance_running(job);
    if (job.state == State::pending && world_->now >= job.start) start(id, job);
  }
  std::erase_if(jobs_,
                [](const auto& entry) { return entry.second.has_ended() && entry.second.is_released; });
}

}  // namespace weft::test
