#include <fmt/core.h>

#include "report/data/exports.hpp"
#include "report/text/table.hpp"

namespace weft::report {

std::string run_csv(const RunStatus& status) {
  std::string text =
      "task,state,predicted_node,predicted_start,predicted_end,attempt,iteration,node,start,end,outcome,exit_"
      "code,cpu_seconds,peak_memory_bytes,cause\n";
  for (const TaskStatus& task : status.tasks) {
    const std::string start = fmt::format("{},{},{},{:.4f},{:.4f}", csv_text(task.name), to_text(task.state),
                                          csv_text(status.nodes[task.predicted.node].name),
                                          task.predicted.start.count(), task.predicted.end.count());
    if (task.attempts.empty()) text += start + ",,,,,,,,,,\n";
    for (std::size_t index = 0; index < task.attempts.size(); ++index) {
      const AttemptStatus& attempt = task.attempts[index];
      text += fmt::format("{},{},{},{},{:.4f},", start, index + 1, attempt.iteration,
                          csv_text(status.nodes[attempt.node].name), attempt.start.count());
      text += attempt.end ? fmt::format("{:.4f},{},", attempt.end->count(), to_text(attempt.outcome)) : ",,";
      text += attempt.exit_code ? fmt::format("{},{:.4f},{},", *attempt.exit_code, attempt.cpu_time.count(),
                                              attempt.peak_memory.count)
                                : ",,,";
      text += csv_text(attempt.cause) + "\n";
    }
  }
  return text;
}

}  // namespace weft::report
