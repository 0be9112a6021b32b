#include "slurm/sizing/time_limit.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft::slurm {
namespace {

Seconds with_margin(Seconds time) {
  constexpr double kMargin = 1.5;
  constexpr Seconds kToStartAndEnd{180};
  return (time * kMargin) + kToStartAndEnd;
}

std::pair<Seconds, TaskId> longest_in(const Workflow& workflow, const Schedule& schedule) {
  std::pair<Seconds, TaskId> longest{};
  for (const TaskId task : workflow.tasks.ids()) {
    const Seconds time = schedule[task].end - schedule[task].start;
    // A task that saves its state can go on in another job.
    if (!workflow.rules_of(task).checkpoint.is_set()) longest = std::max(longest, {time, task});
  }
  return longest;
}

/// Where accounting limits the time too, Slurm may give a job a default that it can never start with.
bool default_can_start(const Candidates& candidates, const JobSize& size) {
  const Partition& partition = candidates.partition;
  return std::ranges::count(candidates.limits.all, Limit::Kind::most_minutes, &Limit::kind) ==
             (partition.max_time ? 1 : 0) &&
         partition.default_time.value_or(kNever) <= candidates.limits.most_time(size).value_or(kNever);
}

}  // namespace

Seconds time_needed(const SizingProblem& problem, const Schedule& schedule) {
  constexpr Seconds kForUnknownTask{1800};
  const Request& request = problem.request();
  if (request.required_time) return *request.required_time;
  Seconds time = later(with_margin(longest_in(problem.workflow(), schedule).first), request.least_time);
  if (problem.workflow().rests_on_guess()) time = later(time, kForUnknownTask);
  const JobSize least = JobSize::of(problem.fewest_nodes(), problem.largest_need());
  return later(sooner(time, problem.candidates().limits.most_time(least).value_or(kNever)),
               std::chrono::minutes(1));
}

std::optional<Seconds> time_limit_for(const Candidates& candidates, const Request& request,
                                      const JobSize& size, std::optional<Seconds> likely) {
  // A site that demands a limit may have none of its own to offer.
  constexpr Seconds kWithNoClue{4 * 3600};
  const Leeway& leeway = request.leeway;
  if (request.names_time || leeway.time == Leeway::Time::never) return std::nullopt;
  const bool has_clue = likely || request.least_time.count() > 0;
  if (!has_clue && leeway.time != Leeway::Time::always && default_can_start(candidates, size))
    return std::nullopt;
  const std::optional<Seconds> most = candidates.limits.most_time(size);
  const Seconds wanted = has_clue ? later(with_margin(likely.value_or(Seconds{0})), request.least_time)
                                  : candidates.partition.default_time.value_or(most.value_or(kWithNoClue));
  return std::chrono::ceil<std::chrono::minutes>(
      std::min({wanted, most.value_or(kNever), leeway.most_time.value_or(kNever)}));
}

std::optional<std::string> overlong_task_in(const SizingProblem& problem, const Schedule& schedule,
                                            const JobSize& size) {
  const JobLimits& limits = problem.candidates().limits;
  const Limit* const limit = limits.limit_on_time(size);
  const auto [time, task] = longest_in(problem.workflow(), schedule);
  if (limit == nullptr || time <= limits.most_time(size)) return std::nullopt;
  return fmt::format("task '{}' is expected to take {}, so it can never end under {}",
                     problem.workflow().step_of(task).name, to_text(time), limit->name);
}

}  // namespace weft::slurm
