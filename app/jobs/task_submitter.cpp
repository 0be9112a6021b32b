#include "app/jobs/task_submitter.hpp"

#include <cmath>

namespace weft::app {
namespace {

/// The limit must be enough on any node, and it doubles with each retry. It gives nothing for a guess.
std::optional<Seconds> time_needed_by(const wire::StartTask& order, const Costs& costs) {
  constexpr double kMargin = 3;
  constexpr Seconds kToStartAndEnd{180};
  const TaskId task{order.task()};
  const Step& step = costs.workflow().step_of(task);
  Seconds longest{0};
  for (const NodeId node : costs.kinds().examples())
    longest = later(longest, costs.can_run(task, node) ? costs.run_time(task, node) : Seconds{0});
  const auto wrapped = step.batch ? step.batch->wrapped_time_limit : std::nullopt;
  if (order.timeout_seconds() == 0 && !wrapped && step.estimate.is_guess()) return std::nullopt;
  Seconds limit = order.timeout_seconds() > 0
                      ? Seconds(order.timeout_seconds())
                      : longest * kMargin * std::exp2(std::min(order.attempt() - 1, 10U));
  limit = later(limit, wrapped.value_or(Seconds{0}));
  if (const Setup* const setup = costs.workflow().setup_of(task))
    limit += setup->timeout.value_or(setup->estimate * kMargin);
  // There must be time to save at the timeout, before the job's own limit asks for that.
  if (!step.batch && step.checkpoint().is_set()) limit += step.checkpoint().grace;
  // A script's own limit is the job's, as it would be without weft.
  return !step.batch || order.timeout_seconds() == 0 ? limit + kToStartAndEnd : limit;
}

}  // namespace

TaskSubmitter::Result TaskSubmitter::try_to_submit(const slurm::TaskJob& job) const {
  return {slurm::submit_job(job.flags(settings_.workflow_flags)), !job.nodes.empty()};
}

TaskSubmitter::Result TaskSubmitter::submit(slurm::TaskJob job, const wire::StartTask& order, NodeId node,
                                            const Costs& costs) {
  constexpr Seconds kIfNothingLimitsIt = std::chrono::hours(24);
  job.step = &costs.workflow().step_of(TaskId{order.task()});
  // The prompt could not check the tasks that the run has added since.
  if (const std::string obstacle = settings_.limits.obstacle_for(*job.step); !obstacle.empty())
    return {{.refusal = "its job can never start under " + obstacle}};
  job.name = order.name();
  job.partitions = settings_.partitions;
  job.memory = settings_.limits.memory_for(*job.step, {order.memory_bytes()}, costs.platform().nodes[node]);
  if (settings_.allows_pins && !job.places_itself()) {
    for (const wire::StartTask::Share& share : order.shares()) job.nodes.push_back(share.node());
    if (job.nodes.empty()) job.nodes.push_back(costs.platform().nodes[node].name);
  }
  const std::optional<Seconds> needed = time_needed_by(order, costs);
  const Seconds time = sooner(needed.value_or(settings_.coordinator_time_limit.value_or(kIfNothingLimitsIt)),
                              settings_.limits.most_time(*job.step, job.memory));
  const bool is_timed = needed || needs_time_limit_;
  if (is_timed) job.time_limit = time;

  // A site's policy can be learnt only by trying. It may want a time limit, or send the job to a partition
  // that lacks the planned node.
  Result result = try_to_submit(job);
  if (result.is_refused() && !is_timed) {
    slurm::TaskJob timed = job;
    timed.time_limit = time;
    result = try_to_submit(timed);
    needs_time_limit_ = !result.job_id.empty();
  }
  if (!result.is_refused() || job.nodes.empty()) return result;
  job.nodes.clear();
  result = try_to_submit(job);
  if (!result.is_refused() || is_timed) return result;
  job.time_limit = time;
  return try_to_submit(job);
}

}  // namespace weft::app
