#include "report/text/status_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "planner/status/saved_work.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/explanation_text.hpp"
#include "report/text/prediction_text.hpp"
#include "report/text/progress.hpp"
#include "report/text/queue_text.hpp"
#include "report/text/table.hpp"

namespace weft::report {
namespace {

constexpr std::size_t kMostRows = 100;
constexpr std::size_t kMostFailuresShown = 10;
constexpr std::size_t kLinesOfOutput = 10;

std::string last_lines(const std::string& output) {
  // A progress meter redraws one line with carriage returns.
  std::string text = output;
  std::ranges::replace(text, '\r', '\n');
  const std::vector<std::string> lines = split(text, '\n');
  std::string shown;
  for (std::size_t line = lines.size() - std::min(lines.size(), kLinesOfOutput); line < lines.size();
       ++line) {
    shown += "  | " + printable(lines[line]) + "\n";
  }
  return shown;
}

std::string command_lines(const std::string& command) {
  const std::vector<std::string> lines = split(command, '\n');
  std::string shown;
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), kLinesOfOutput)))
    shown += "  $ " + printable(line) + "\n";
  return lines.size() > kLinesOfOutput ? shown + "  $ ...\n" : shown;
}

std::string blocked_by(const RunStatus& status, TaskId failed) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (const TaskStatus& task : status.tasks) {
    if (task.blocked_by == failed && ++count <= kMostNamed) names.push_back(task.name);
  }
  if (count == 0) return {};
  return fmt::format("  blocks {}{}\n", fmt::join(names, ", "),
                     count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

/// A placeholder that failed is listed too, because it may be the only reason why the run failed.
std::string failures(const RunStatus& status) {
  std::string text;
  std::size_t count = 0;
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    const TaskStatus& task = status.tasks[id];
    if (task.state != TaskState::failed || task.attempts.empty() || ++count > kMostFailuresShown) continue;
    const AttemptStatus& last = task.attempts.back();
    text += fmt::format(
        "{} failed on {} after {}: {}\n{}{}{}\n", task.name, status.nodes[last.node].name,
        last.iteration > 1 ? counted(last.iteration, "turn") : counted(task.attempts.size(), "attempt"),
        printable(last.cause), command_lines(last.command), last_lines(last.output_tail),
        blocked_by(status, id));
  }
  if (count > kMostFailuresShown) text += fmt::format("and {} more failed\n\n", count - kMostFailuresShown);
  return text;
}

/// A note on the reading of a glob or a sub-workflow is shown too.
std::string task_notes(const RunStatus& status) {
  std::string text;
  std::size_t count = 0;
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    std::set<std::string_view> seen;
    for (const AttemptStatus& attempt : task.attempts) {
      for (const std::string& note : attempt.notes) {
        if (seen.insert(note).second && ++count <= kMostFailuresShown)
          text += fmt::format("{}: {}\n", task.name, printable(note));
      }
    }
  }
  if (count > kMostFailuresShown) text += fmt::format("and {} more like these\n", count - kMostFailuresShown);
  return text.empty() ? text : text + "\n";
}

std::string incident_table(const RunStatus& status, bool all) {
  const std::size_t hidden =
      all ? 0 : status.incidents.size() - std::min(status.incidents.size(), 2 * kMostFailuresShown);
  std::vector<Row> rows{{"AT", "INCIDENT"}};
  if (hidden > 0) rows.push_back({"...", fmt::format("{} before these, which --all lists", hidden)});
  for (const Incident& incident : std::span(status.incidents).subspan(hidden))
    rows.push_back({to_text(incident.time), printable(incident.what)});
  return status.incidents.empty() ? "" : table(rows) + "\n";
}

/// An attempt that was stopped is no failure, so nothing else would say why another followed it.
std::string reason_to_run_again(const TaskStatus& task) {
  if (task.attempts.size() < 2) return task.rerun_reason;
  const AttemptStatus& before = task.attempts[task.attempts.size() - 2];
  if (ends_in_checkpoint(before)) return before.cause + ", and it went on from its checkpoint";
  return before.outcome == Outcome::stopped && task.rerun_reason.empty() ? before.cause : task.rerun_reason;
}

/// This also says why a glob or a sub-workflow was read again.
std::string rerun_table(const RunStatus& status, bool all) {
  std::vector<Row> rows{{"RUN AGAIN", "BECAUSE"}};
  std::size_t count = 0;
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    const bool has_declined = !task.attempts.empty() && task.attempts.back().outcome == Outcome::declined;
    if (task.state == TaskState::skipped && !has_declined) continue;
    const std::string reason = reason_to_run_again(task);
    if (!reason.empty() && (++count <= kMostFailuresShown || all))
      rows.push_back({task.name, printable(reason)});
  }
  if (count >= rows.size())
    rows.push_back({"...", fmt::format("{} more, which --all lists", count + 1 - rows.size())});
  return count == 0 ? "" : table(rows) + "\n";
}

std::string remark_on(const NodeStatus& node) {
  if (node.lost) return " (lost)";
  return node.is_quarantined ? " (set aside)" : "";
}

std::string node_table(const RunStatus& status) {
  if (status.nodes.empty() || status.nodes.size() > kMostRows) return {};
  struct Load {
    std::size_t tasks = 0;
    Seconds predicted{0};
    Seconds actual{0};
  };
  PerNode<Load> loads(status.nodes.size());
  for (const TaskStatus& task : status.tasks) {
    if (task.state != TaskState::skipped && !task.is_up_to_date())
      ++loads[task.attempts.empty() ? task.predicted.node : task.attempts.back().node].tasks;
  }
  // Reading a glob or a sub-workflow took time on a node too.
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    loads[task.predicted.node].predicted += task.predicted.end - task.predicted.start;
    for (const AttemptStatus& attempt : task.attempts) {
      loads[attempt.node].actual += attempt.end.value_or(status.elapsed) - attempt.start;
    }
  }
  const PerNode<std::string> labels = node_labels(status);
  std::vector<Row> rows{{"NODE", "CORES", "SPEED", "TASKS", "PREDICTED TASK TIME", "ACTUAL"}};
  for (const NodeId id : status.nodes.ids()) {
    const NodeStatus& node = status.nodes[id];
    rows.push_back({labels[id] + remark_on(node), std::to_string(node.cores),
                    fmt::format("{:.2f}", node.speed), std::to_string(loads[id].tasks),
                    to_text(loads[id].predicted), to_text(loads[id].actual)});
  }
  return table(rows) + "\n";
}

std::string allocation_table(const RunStatus& status, bool all) {
  const std::size_t hidden =
      all ? 0 : status.allocations.size() - std::min(status.allocations.size(), 2 * kMostFailuresShown);
  std::vector<Row> rows{{"JOB", "PARTITION", "NODES", "SIZE", "ASKED", "HELD"}};
  if (hidden > 0) rows.push_back({"...", fmt::format("{} more", hidden), "", "", "", ""});
  for (const AllocationStatus& job : std::span(status.allocations).subspan(hidden)) {
    rows.push_back({job.job_id, printable(job.partition), printable(hosts_of(job, status)), to_text(job.each),
                    to_text(job.asked),
                    job.start ? to_text(*job.start) + " - " + (job.end ? to_text(*job.end) : "")
                              : std::string(job.state())});
  }
  return status.allocations.empty() ? "" : table(rows) + "\n";
}

std::string task_counts(const RunStatus& status) {
  const auto left_out =
      static_cast<std::size_t>(std::ranges::count_if(status.tasks, &TaskStatus::is_left_out));
  std::vector<std::string> parts;
  for (const TaskState state :
       {TaskState::succeeded, TaskState::skipped, TaskState::failed, TaskState::blocked, TaskState::cancelled,
        TaskState::running, TaskState::pending}) {
    const std::size_t count = status.count(state) - (state == TaskState::skipped ? left_out : 0);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, to_text(state)));
  }
  if (left_out > 0) parts.push_back(fmt::format("{} left out", left_out));
  const auto up_to_date = std::ranges::count_if(status.tasks, &TaskStatus::is_up_to_date);
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     up_to_date > 0 ? fmt::format(" ({} up to date from before)", up_to_date) : "");
}

std::string allocation_counts(const RunStatus& status) {
  std::vector<std::string> parts;
  for (const std::string_view state : {"running", "queued", "ended", "withdrawn"}) {
    if (const auto count = std::ranges::count(status.allocations, state, &AllocationStatus::state); count > 0)
      parts.push_back(fmt::format("{} {}", count, state));
  }
  return fmt::format("{}, besides the run's own", fmt::join(parts, ", "));
}

std::string against_prediction(const RunStatus& status, Seconds actual) {
  return status.state == RunState::succeeded
             ? time_with_error(actual, status.predicted_makespan.value_or(Seconds{0}))
             : to_text(actual);
}

std::string headline(const RunStatus& status, const std::string& run_folder, const std::string& sent_to,
                     bool explains) {
  std::vector<Row> rows;
  if (!status.tasks.empty()) rows.push_back({"tasks", task_counts(status)});
  if (status.predicted_makespan) {
    rows.push_back({"predicted", fmt::format("{} ({})", to_text(*status.predicted_makespan),
                                             !status.tasks.empty() ? status.algorithm : "at submission")});
  }
  if (status.predicted_range) rows.push_back({"", range_text(status.predicted_range, status.basis)});
  if (status.makespan) rows.push_back({"actual", against_prediction(status, *status.makespan)});
  if (status.started && !has_ended(status.state))
    rows.push_back({"progress", progress_words(status, status.elapsed)});
  if (!status.allocations.empty()) rows.push_back({"jobs", allocation_counts(status)});
  for (const std::string& line : waiting_lines(status)) rows.push_back({"waiting", line});
  std::ranges::move(explains || status.ledger.objectives.any() ? cost_rows(status) : std::vector<Row>(),
                    std::back_inserter(rows));
  if (status.started && explains)
    rows.push_back({"start-up", to_text(status.startup) + " before that, to start agents and plan"});
  if (!status.transfers.empty() && explains)
    rows.push_back(
        {"moved", to_text(status.transferred) + " in " + counted(status.transfers.size(), "transfer")});
  for (const std::string& caveat : status.caveats) rows.push_back({"note", caveat});
  rows.push_back({"run", run_folder + (status.job_id.empty() ? "" : " (job " + status.job_id + ")")});
  if (has_ended(status.state) && status.state != RunState::succeeded)
    rows.push_back({"", sent_to.empty()
                            ? resume_hint(status, run_folder)
                            : "to go on with it, repeat your command with --resume --host " + sent_to});
  return fmt::format("{}: {}{}\n{}", status.name, to_text(status.state),
                     status.reason.empty() ? "" : ": " + status.reason, table(rows, "  "));
}

std::string place_of(const RunStatus& status, const AttemptStatus& attempt) {
  return status.nodes[attempt.node].name +
         (attempt.partners.empty() ? "" : fmt::format(" +{}", attempt.partners.size())) +
         (attempt.job_id.empty() ? "" : " (job " + attempt.job_id + ")");
}

std::string count_of_attempts(const TaskStatus& task) {
  if (task.attempts.size() <= 1) return {};
  const int iteration = task.attempts.back().iteration;
  return iteration > 1 ? fmt::format(" (turn {})", iteration)
                       : fmt::format(" (attempt {})", task.attempts.size());
}

Row task_row(const RunStatus& status, const TaskStatus& task) {
  const auto span = [](Seconds start, const std::optional<Seconds>& end) {
    return to_text(start) + " - " + (end ? to_text(*end) : "");
  };
  if (task.is_up_to_date()) return {task.name, "succeeded (up to date)", "", "", ""};
  if (task.is_left_out()) return {task.name, "skipped (left out)", "", "", ""};
  const AttemptStatus* last = task.attempts.empty() ? nullptr : &task.attempts.back();
  return {task.name,
          std::string(to_text(task.state)) +
              (task.state == TaskState::pending && last != nullptr && !last->cause.empty()
                   ? " again, after " + std::string(to_text(last->outcome))
                   : "") +
              count_of_attempts(task),
          last == nullptr ? status.nodes[task.predicted.node].name : place_of(status, *last),
          span(task.predicted.start, task.predicted.end),
          last == nullptr || (!last->end && task.state == TaskState::pending)
              ? ""
              : span(saved_work_of(task).start, last->end)};
}

}  // namespace

std::string resume_hint(const RunStatus& status, const std::string& run_folder) {
  return fmt::format(
      fmt::runtime(status.submitted
                       ? "to go on with it, repeat your command with --dag-resume --dag-run-dir {}"
                       : "to go on with it, repeat your command with --resume --run-dir {}"),
      printable(run_folder));
}

std::string summary_text(const RunStatus& status, const std::string& run_folder, Detail detail,
                         const std::string& sent_to) {
  const bool all = detail == Detail::all;
  const std::string outcome =
      task_notes(status) + failures(status) + headline(status, run_folder, sent_to, detail != Detail::brief);
  if (detail == Detail::brief) return incident_table(status, all) + outcome;
  const std::optional<Explanation> explanation = explain(status);
  return replan_table(status.replans, all) + incident_table(status, all) + rerun_table(status, all) +
         allocation_table(status, all) + node_table(status) +
         (explanation ? explanation_table(status, *explanation) : "") + outcome;
}

std::string task_table(const RunStatus& status, bool all) {
  std::vector<Row> rows{{"TASK", "STATE", "NODE", "PREDICTED", "ACTUAL"}};
  for (const TaskStatus& task : status.tasks) {
    const bool is_notable = task.state == TaskState::running || task.state == TaskState::failed;
    if (all || status.task_count() <= kMostRows || (is_notable && rows.size() <= kMostRows)) {
      rows.push_back(task_row(status, task));
    }
  }
  const std::size_t hidden = status.task_count() + 1 - rows.size();
  std::string text = rows.size() > 1 ? table(rows) : "";
  if (hidden > 0) text += fmt::format("{} not shown; --all lists them\n", counted(hidden, "task"));
  return text.empty() ? text : text + "\n";
}

}  // namespace weft::report
