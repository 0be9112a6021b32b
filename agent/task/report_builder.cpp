#include "agent/task/report_builder.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/resource.h>

#include "base/os/stopwatch.hpp"

namespace weft::agent {
namespace {

/// The agent's other threads do little but move files.
double cpu_seconds_of_other_threads() { return os::process_cpu_seconds() - os::thread_cpu_seconds(); }

}  // namespace

ReportBuilder::ReportBuilder(const wire::StartTask& order, double start, std::uint64_t log_start)
    : transfer_cpu_at_start_(cpu_seconds_of_other_threads()) {
  ended().set_task(order.task());
  ended().set_attempt(order.attempt());
  ended().set_start(start);
  ended().set_log_start(log_start);
  ended().set_memory_bytes(order.memory_bytes());
}

void ReportBuilder::end_with(Ending ending) {
  if (!has_ended_early()) set_outcome(ended(), ending.outcome, std::move(ending.cause));
}

void ReportBuilder::add_exit(Stage stage, const os::Exit& exit, std::int64_t peak_memory) {
  // The exit status of `until` only says whether the loop goes on.
  if (stage != Stage::until) {
    ended().set_exit_code(exit.code);
  } else if (!ended().has_exit_code()) {
    ended().set_exit_code(0);
  }
  // A set-up is shared, so what it uses says nothing about this task.
  if (stage == Stage::setup) return;
  ended().set_cpu_seconds(ended().cpu_seconds() + exit.cpu_seconds);
  ended().set_peak_memory_bytes(std::max(ended().peak_memory_bytes(), peak_memory));
}

void ReportBuilder::note_overrun(const wire::StartTask& order) {
  const std::int64_t peak = ended().peak_memory_bytes();
  if (!order.declares_memory() || peak <= order.memory_bytes() || outcome() == Outcome::out_of_memory) return;
  // The kernel's figure for a process is never less than that of the agent which started it.
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  if (peak <= own.ru_maxrss * 1024) return;
  ended().add_notes(fmt::format("it used {} of memory, having asked for {}", to_text(Bytes{peak}),
                                to_text(Bytes{order.memory_bytes()})));
}

void ReportBuilder::end_processes(std::uint64_t log_end) {
  ended().set_log_end(log_end);
  report_.set_transfer_cpu_seconds(cpu_seconds_of_other_threads() - transfer_cpu_at_start_);
}

wire::AttemptReport ReportBuilder::finish(double end) {
  ended().set_end(end);
  return std::move(report_);
}

}  // namespace weft::agent
