#include <cmath>
#include <set>

#include <fmt/chrono.h>

#include "planner/analysis/collapsed_graph.hpp"
#include "planner/status/saved_work.hpp"
#include "report/html/page.hpp"
#include "report/html/page_frame.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/explanation_text.hpp"
#include "report/text/prediction_text.hpp"
#include "report/text/queue_text.hpp"

namespace weft::report {
namespace {

/// Rounds to a tenth of a millisecond, which halves the size of the page.
double rounded(Seconds time) { return std::round(time.count() * 1e4) / 1e4; }

Json rounded(const std::optional<Seconds>& time) { return time ? Json(rounded(*time)) : Json(); }

std::string_view outcome_text(const AttemptStatus& attempt) {
  if (ends_in_checkpoint(attempt)) return "checkpoint";
  return attempt.end ? to_text(attempt.outcome) : "running";
}

void add_tasks(const RunStatus& status, const std::optional<Explanation>& explanation, Json& run) {
  const CollapsedGraph collapsed = collapse_graph(status);
  std::set<std::pair<TaskId, std::size_t>> critical;
  for (const AttemptRef attempt : explanation ? explanation->path : std::vector<AttemptRef>())
    critical.emplace(attempt.task, attempt.index);
  Json tasks = Json::array();
  Json attempts = Json::array();
  for (const TaskId id : status.tasks.ids()) {
    const TaskStatus& task = status.tasks[id];
    for (std::size_t index = 0; index < task.attempts.size(); ++index) {
      const AttemptStatus& attempt = task.attempts[index];
      if (!attempt.end && task.state == TaskState::pending) continue;
      Json nodes = Json::array({index_of(attempt.node)});
      for (const NodeId partner : attempt.partners) nodes.push_back(index_of(partner));
      attempts.push_back(Json::array({tasks.size(), std::move(nodes), rounded(attempt.start),
                                      rounded(attempt.end.value_or(status.elapsed)), outcome_text(attempt),
                                      critical.count({id, index})}));
    }
    tasks.push_back(Json::array({task.name, to_text(task.state), collapsed.box_of[id],
                                 status.has_shape() ? status.shape.step_of(id).needs.cores : 1,
                                 index_of(task.predicted.node), rounded(task.predicted.start),
                                 rounded(task.predicted.end)}));
  }
  Json boxes = Json::array();
  for (const CollapsedGraph::Box& box : collapsed.boxes)
    boxes.push_back({{"name", box.name}, {"level", box.level}});
  run["tasks"] = std::move(tasks);
  run["attempts"] = std::move(attempts);
  run["boxes"] = std::move(boxes);
  run["arrows"] = collapsed.arrows;
}

void add_events(const RunStatus& status, Json& run) {
  Json transfers = Json::array();
  for (const TransferStatus& transfer : status.transfers)
    transfers.push_back(Json::array({transfer.path, index_of(transfer.from), index_of(transfer.to),
                                     rounded(transfer.start), rounded(transfer.end), transfer.size.count}));
  Json events = Json::array();
  for (const Replan& replan : fold_replans(status.replans))
    events.push_back({{"time", rounded(replan.time)},
                      {"isReplan", true},
                      {"what", fmt::format("{}; {} moved", replan.reason, counted(replan.moved, "task"))}});
  for (const Incident& incident : status.incidents)
    events.push_back({{"time", rounded(incident.time)}, {"isReplan", false}, {"what", incident.what}});
  Json forecasts = Json::array();
  for (const auto& [time, end] : status.forecasts) forecasts.push_back({rounded(time), rounded(end)});
  Json allocations = Json::array();
  for (const AllocationStatus& job : status.allocations) {
    allocations.push_back({{"job", job.job_id},
                           {"partition", job.partition},
                           {"nodes", hosts_of(job, status)},
                           {"size", to_text(job.each)},
                           {"state", job.state()},
                           {"asked", rounded(job.asked)},
                           {"start", rounded(job.start)},
                           {"end", rounded(job.end.value_or(status.elapsed))}});
  }
  run["allocations"] = std::move(allocations);
  run["transfers"] = std::move(transfers);
  run["events"] = std::move(events);
  run["forecasts"] = std::move(forecasts);
}

/// Lists the failed attempts, including failures to read a glob or a sub-workflow. Tasks that failed for good
/// come first.
Json failures_of(const RunStatus& status) {
  constexpr std::size_t kMostTasks = 100;
  constexpr std::size_t kMostAttempts = 10;
  Json failures = Json::array();
  for (const bool is_final : {true, false}) {
    for (const TaskStatus& task : status.tasks.with_placeholders()) {
      if ((task.state == TaskState::failed) != is_final || failures.size() == kMostTasks) continue;
      Json attempts = Json::array();
      for (std::size_t index = 0; index < task.attempts.size(); ++index) {
        const AttemptStatus& attempt = task.attempts[index];
        if (is_normal_end(attempt.outcome) || attempt.outcome == Outcome::stopped) continue;
        if (attempts.size() == kMostAttempts) attempts.erase(0);
        attempts.push_back({{"number", index + 1},
                            {"node", status.nodes[attempt.node].name},
                            {"cause", attempt.cause},
                            {"output", attempt.output_tail}});
      }
      if (!attempts.empty())
        failures.push_back({{"task", task.name},
                            {"state", to_text(task.state)},
                            {"attemptCount", task.attempts.size()},
                            {"attempts", std::move(attempts)}});
    }
  }
  return failures;
}

Json parts_of(const std::optional<Explanation>& explanation) {
  Json parts = Json::array();
  for (std::size_t cause = 0; explanation && cause < Explanation::kCount; ++cause) {
    const Seconds time = explanation->parts.at(cause).seconds;
    if ((cause <= Explanation::order && cause != Explanation::queue) || time.count() != 0)
      parts.push_back({{"label", names_of(cause).label}, {"seconds", time.count()}});
  }
  return parts;
}

}  // namespace

std::string run_page(const RunStatus& status, const Advice& advice) {
  const std::optional<Explanation> explanation = explain(status);
  const CoreTime cores = core_time_of(status);
  const bool is_plan = status.epoch == 0 && !status.tasks.empty();
  Json nodes = Json::array();
  const PerNode<std::string> labels = node_labels(status);
  for (const NodeStatus& node : status.nodes)
    nodes.push_back({{"name", node.name},
                     {"label", labels[static_cast<NodeId>(nodes.size())]},
                     {"cores", node.cores},
                     {"speed", node.speed},
                     {"isReal", node.kind != NodeStatus::Kind::partition}});
  Json run{
      {"name", status.name},
      {"state", is_plan ? "planned" : to_text(status.state)},
      {"reason", status.reason},
      {"job", status.job_id},
      {"started",
       status.started
           ? fmt::format("{:%F %H:%M}", fmt::localtime(std::chrono::system_clock::to_time_t(*status.started)))
           : ""},
      {"algorithm", status.algorithm},
      {"basis", status.basis},
      {"caveats", status.caveats},
      {"predicted", rounded(status.predicted_makespan)},
      {"range", status.predicted_range
                    ? Json{rounded(status.predicted_range->low), rounded(status.predicted_range->high)}
                    : Json()},
      {"lowerBound", rounded(status.lower_bound)},
      {"makespan", rounded(status.makespan)},
      {"elapsed", rounded(status.elapsed)},
      {"queueWait", rounded(status.queue_wait)},
      {"coreSecondsUsed", rounded(cores.used)},
      {"coreSecondsIdle", rounded(cores.idle)},
      {"cost", status.ledger.predicted && status.ledger.predicted->cost > 0
                   ? Json{{"predicted", status.ledger.predicted->cost},
                          {"actual", is_plan ? Json() : Json(status.cost())}}
                   : Json()},
      {"objectives", objective_rows(status)},
      {"why", explanation ? why_text(status, *explanation) : ""},
      {"parts", parts_of(explanation)},
      {"advice", advice_texts(advice)},
      {"failures", failures_of(status)},
      {"nodes", std::move(nodes)}};
  add_tasks(status, explanation, run);
  add_events(status, run);
  Json data;
  data["run"] = std::move(run);
  return page_around(data);
}

}  // namespace weft::report
