#include "planner/simulator/simulated_queue.hpp"

#include <cmath>

namespace weft {

void SimulatedQueue::add(const AskForJob& ask, Seconds now) {
  const Seconds wait = options_->further_jobs->kinds[ask.kind].wait *
                       std::exp(options_->conditions.wait_noise * random_.normal());
  jobs_[ask.node] = {{ask.node, ask.each, now, now + wait}, ask.length};
  starts_.emplace(now + wait, ask.node);
}

void SimulatedQueue::remove(NodeId node, Seconds now) {
  Simulation::Job job = jobs_.extract(node).mapped().job;
  job.end = now;
  if (starts_.erase({job.start, node}) == 0) ended_.push_back(job);
}

void SimulatedQueue::start_due_jobs(engine::Engine& engine, Seconds now) {
  while (next_start() <= now) {
    const Entry& entry = jobs_.at(starts_.extract(starts_.begin()).value().second);
    engine.on_job_started(entry.job.node, entry.job.each, now + entry.length, now);
  }
}

std::vector<Simulation::Job> SimulatedQueue::finish(Seconds now) {
  while (!jobs_.empty()) remove(jobs_.begin()->first, now);
  return std::move(ended_);
}

}  // namespace weft
