#include "runtime/coordinator/dag_variables.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

namespace weft {

namespace {

struct NodeCounts {
  std::size_t all = 0;
  std::size_t running = 0;
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t futile = 0;
};

bool is_job_of_node(const Workflow& whole, TaskId task) {
  return whole.rules_of(task).dag_part == DagPart::job;
}

NodeCounts count_nodes(const Workflow& whole, const RunStatus& status, TaskId task) {
  if (whole.graph.is_plain())
    return {status.task_count(), status.count(TaskState::running), status.count(TaskState::succeeded),
            status.count(TaskState::failed), status.count(TaskState::blocked)};
  // A job that is a task of its own belongs to its node's DAG.
  if (is_job_of_node(whole, task)) task = whole.graph.enclosing_end(task).value_or(task);
  const auto is_own_failure = [&](const Edge& edge) {
    return whole.graph.edge_kinds(edge).has_any(EdgeKind::end) &&
           status.tasks[edge.parent].state == TaskState::failed;
  };
  const std::optional<TaskId> dag = whole.graph.enclosing_end(task);
  NodeCounts counts;
  for (const TaskId node : status.tasks.ids()) {
    if (whole.rules_of(node).dag_part != DagPart::node || whole.graph.enclosing_end(node) != dag) continue;
    const TaskState state = status.tasks[node].state;
    const bool has_failed =
        state == TaskState::failed ||
        (state == TaskState::blocked && std::ranges::any_of(whole.graph.parents(node), is_own_failure));
    ++counts.all;
    counts.running += state == TaskState::running ? 1 : 0;
    counts.done += state == TaskState::succeeded ? 1 : 0;
    counts.failed += has_failed ? 1 : 0;
    counts.futile += state == TaskState::blocked && !has_failed ? 1 : 0;
  }
  return counts;
}

/// DAGMan writes death by signal N as -N.
int status_of(const TaskStatus& task) {
  constexpr int kSignalled = 128;
  const AttemptStatus* const last = task.last_attempt();
  if (task.state != TaskState::failed) return 0;
  const int code = last == nullptr ? 1 : last->exit_code.value_or(1);
  return code > kSignalled && last->outcome != Outcome::exit_status ? kSignalled - code : std::max(code, 1);
}

/// Gives the exit statuses of the jobs or scripts whose end the task follows. A sub-DAG counts as one job.
std::vector<int> statuses_before(const Workflow& whole, const RunStatus& status, TaskId task) {
  const Graph& graph = whole.graph;
  std::vector<int> statuses;
  for (const Edge& edge : graph.parents(task)) {
    if (!graph.edge_kinds(edge).has_any(EdgeKind::end | EdgeKind::failure)) continue;
    const std::size_t before = statuses.size();
    for (const Edge& part : graph.parents(edge.parent)) {
      if (graph.edge_kinds(part).has_any(EdgeKind::part) && is_job_of_node(whole, part.parent))
        statuses.push_back(status_of(status.tasks[part.parent]));
    }
    if (statuses.size() == before) statuses.push_back(status_of(status.tasks[edge.parent]));
  }
  return statuses;
}

void add_statuses(const std::vector<int>& statuses, std::vector<std::string>& variables) {
  std::map<int, int> counts;
  for (const int status : statuses) ++counts[status];
  std::vector<int> distinct;
  std::vector<std::string> pairs;
  for (const auto& [status, count] : counts) {
    distinct.push_back(status);
    pairs.push_back(fmt::format("{}:{}", status, count));
  }
  const auto failure = std::ranges::find_if(statuses, [](int status) { return status != 0; });
  variables.insert(variables.end(),
                   {fmt::format("WEFT_DAG_RETURN={}", failure == statuses.end() ? 0 : *failure),
                    fmt::format("WEFT_DAG_JOBS={}", statuses.size()),
                    fmt::format("WEFT_DAG_CODES={}", fmt::join(distinct, ",")),
                    fmt::format("WEFT_DAG_CODE_COUNTS={}", fmt::join(pairs, ","))});
}

}  // namespace

std::vector<std::string> dag_variables(const Workflow& whole, const RunStatus& status, WholeTaskId task,
                                       bool is_aborted) {
  constexpr int kNodeFailed = 2;
  constexpr int kAborted = 3;
  const Rules& rules = whole.rules_of(task.index);
  const auto* const command = std::get_if<std::string>(&whole.step_of(task.index).command);
  const auto mentions = [&](std::string_view word) {
    return rules.condition.find(word) != std::string::npos ||
           (command != nullptr && command->find(word) != std::string::npos);
  };
  const bool is_final = rules.is_last || (rules.overrules_failures && !rules.takes_any);
  if (!is_final && !mentions("WEFT_DAG_") && !mentions("${DAG_STATUS:-0}") && !mentions("${FAILED_COUNT:-0}"))
    return {};

  const NodeCounts counts = count_nodes(whole, status, task.index);
  const int unless_aborted = counts.failed > 0 ? kNodeFailed : 0;
  std::vector<std::string> variables{fmt::format("DAG_STATUS={}", is_aborted ? kAborted : unless_aborted),
                                     fmt::format("FAILED_COUNT={}", counts.failed),
                                     fmt::format("WEFT_DAG_NODES={}", counts.all),
                                     fmt::format("WEFT_DAG_QUEUED={}", counts.running),
                                     fmt::format("WEFT_DAG_DONE={}", counts.done),
                                     fmt::format("WEFT_DAG_FUTILE={}", counts.futile)};
  add_statuses(statuses_before(whole, status, task.index), variables);
  return variables;
}

}  // namespace weft
