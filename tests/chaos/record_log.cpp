#include "tests/chaos/record_log.hpp"

#include <spdlog/spdlog.h>

#include "runtime/resume/rerun_decision.hpp"

namespace weft::test {
namespace {

std::string decision_text(const journal::Planned::Task& task) {
  const auto kind = static_cast<RerunDecision::Kind>(task.rerun_decision());
  if (kind == RerunDecision::Kind::up_to_date)
    return fmt::format("stays {}", to_text(static_cast<TaskState>(task.state())));
  return fmt::format("{} {}", kind == RerunDecision::Kind::runs ? "runs" : "remakes", task.reason());
}

}  // namespace

void log_record(Seconds now, const journal::Record& record, const TaskCatalog& catalog,
                const std::vector<TaskId>& numbered) {
  if (!spdlog::should_log(spdlog::level::info)) return;
  const auto say = [&](std::string_view subject, std::string_view text) {
    spdlog::info("{:.2f} s: {} {}", now.count(), subject, text);
  };
  const auto say_of = [&](std::uint32_t task, std::string_view text) {
    say(catalog[numbered.at(task)].name, text);
  };
  if (record.has_opened())
    say("a coordinator", record.opened().takes_agents_over() ? "takes the agents over" : "begins a job");
  for (const journal::Planned::Task& task : record.planned().tasks()) say(task.name(), decision_text(task));
  for (const journal::Grown::Expanded& expanded : record.grown().expanded())
    say_of(expanded.task(), "expands");
  for (const journal::Planned::Task& task : record.grown().tasks()) say(task.name(), decision_text(task));
  if (const journal::AttemptStarted& started = record.attempt_started(); record.has_attempt_started())
    say_of(started.task(),
           fmt::format("{} on node {}", started.is_inherited() ? "goes on" : "starts", started.node()));
  if (const AttemptEnded& ended = record.attempt_ended(); record.has_attempt_ended())
    say_of(ended.task(), fmt::format("ends as {}", to_text(static_cast<Outcome>(ended.outcome()))));
  if (const journal::TaskFinished& finished = record.task_finished(); record.has_task_finished())
    say_of(finished.task(), fmt::format("is {}", to_text(static_cast<TaskState>(finished.state()))));
  if (const journal::TaskChecked& checked = record.task_checked(); record.has_task_checked())
    say_of(checked.task(), checked.is_up_to_date() ? "is up to date" : "must run: " + checked.reason());
  if (record.has_task_reopened()) say_of(record.task_reopened().task(), record.task_reopened().reason());
  if (record.has_attempt_returned()) say_of(record.attempt_returned(), "is returned");
  if (const journal::AllocationChanged& job = record.allocation_changed();
      job.has_started() || job.has_ended())
    say("job " + job.job_id(),
        fmt::format("{} on node {}", job.has_started() ? "starts" : "ends", job.node()));
  if (record.has_ended()) say("the run", "ends");
}

}  // namespace weft::test
