#include "runtime/coordinator/dag_variables.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/ranges.h>

#include "planner/model/dag_parts.hpp"

namespace weft {

namespace {

struct NodeCounts {
  std::size_t all = 0;
  std::size_t running = 0;
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t futile = 0;
};

NodeCounts count_nodes(const Workflow& whole, const RunStatus& status, std::optional<TaskId> dag) {
  if (whole.graph.is_plain())
    return {status.task_count(), status.count(TaskState::running), status.count(TaskState::succeeded),
            status.count(TaskState::failed), status.count(TaskState::blocked)};
  NodeCounts counts;
  for (const TaskId node : status.tasks.ids()) {
    if (whole.rules_of(node).dag_part != DagPart::node || whole.graph.enclosing_end(node) != dag) continue;
    const TaskState state = status.tasks[node].state;
    ++counts.all;
    counts.running += state == TaskState::running ? 1 : 0;
    counts.done += state == TaskState::succeeded || state == TaskState::skipped ? 1 : 0;
    counts.failed += state == TaskState::failed ? 1 : 0;
    counts.futile += state == TaskState::blocked ? 1 : 0;
  }
  return counts;
}

bool has_run(const TaskStatus& task) {
  return task.state == TaskState::succeeded || task.state == TaskState::failed;
}

std::optional<TaskId> aborter_of(const Workflow& whole, const RunStatus& status, TaskId dag) {
  for (const TaskId task : status.tasks.ids()) {
    const std::optional<int>& abort_status = whole.rules_of(task).abort_status;
    const AttemptStatus* const last = status.tasks[task].last_attempt();
    if (abort_status && has_run(status.tasks[task]) && last != nullptr && last->exit_code == abort_status &&
        dag_around(whole, task) == dag)
      return task;
  }
  return std::nullopt;
}

/// Gives the exit status that DAGMan would have for the sub-DAG that the task ends.
int status_of_dag(const Workflow& whole, const RunStatus& status, TaskId exit,
                  std::optional<TaskId> aborter) {
  bool has_failure = false;
  for (const Edge& edge : whole.graph.parents(exit)) {
    const Rules& rules = whole.rules_of(edge.parent);
    if (rules.dag_part != DagPart::node || !whole.graph.edge_kinds(edge).has_any(EdgeKind::end)) continue;
    const TaskState state = status.tasks[edge.parent].state;
    if (rules.is_final) return state == TaskState::succeeded ? 0 : 1;
    has_failure |= state != TaskState::succeeded && state != TaskState::skipped;
  }
  if (aborter) return whole.rules_of(*aborter).abort_return;
  return has_failure ? 1 : 0;
}

/// Whether DAGMan's rescue file would call the node DONE. Each failure of a sub-DAG writes a new one.
bool is_rescued(const Workflow& whole, const RunStatus& status, TaskId node, TaskId dag) {
  const std::string& dag_name = whole.tasks[dag].name;
  const std::string common_name = without_retries(dag_name);
  std::optional<TaskId> latest;
  for (const TaskId other : IdRange<TaskId>(index_of(dag))) {
    if (whole.tasks[other].role == Role::subworkflow_end && status.tasks[other].state == TaskState::failed &&
        without_retries(whole.tasks[other].name) == common_name)
      latest = other;
  }
  if (!latest) return false;
  const std::string name = whole.tasks[*latest].name + whole.tasks[node].name.substr(dag_name.size());
  return std::ranges::any_of(whole.graph.parents(*latest), [&](const Edge& edge) {
    const TaskState state = status.tasks[edge.parent].state;
    return (state == TaskState::succeeded || state == TaskState::skipped) &&
           whole.tasks[edge.parent].name == name;
  });
}

/// DAGMan writes death by signal N as -N.
int status_of(const TaskStatus& task) {
  constexpr int kSignalled = 128;
  const AttemptStatus* const last = task.last_attempt();
  if (task.state == TaskState::succeeded) return 0;
  const int code = last == nullptr ? 1 : last->exit_code.value_or(1);
  return code > kSignalled && last->outcome != Outcome::exit_status ? kSignalled - code : std::max(code, 1);
}

/// Gives the exit status of a script or a sub-DAG, or those of a node's jobs.
std::vector<int> statuses_of_part(const Workflow& whole, const RunStatus& status, TaskId part) {
  std::vector<int> statuses;
  for (const Edge& edge : whole.graph.parents(part)) {
    const DagPart kind = whole.rules_of(edge.parent).dag_part;
    if (whole.graph.edge_kinds(edge).has_any(EdgeKind::part) &&
        (kind == DagPart::job || kind == DagPart::exit))
      statuses.push_back(status_of(status.tasks[edge.parent]));
  }
  if (statuses.empty()) statuses.push_back(status_of(status.tasks[part]));
  return statuses;
}

/// Of the parts of its own node that the task waits for, gives the last that ran, up to a kind.
std::optional<TaskId> last_part_before(const Workflow& whole, const RunStatus& status, TaskId task,
                                       DagPart up_to) {
  const auto place = [&](TaskId part) {
    return std::pair(whole.rules_of(part).earlier_tries, whole.rules_of(part).dag_part);
  };
  std::optional<TaskId> last;
  for (const Edge& edge : whole.graph.parents(task)) {
    // The head of the sub-DAG around the task is a part of another node.
    if (whole.graph.is_join(edge.parent) || whole.graph.edge_kinds(edge).has_any(EdgeKind::head)) continue;
    const Rules& rules = whole.rules_of(edge.parent);
    // A sub-workflow's end is blocked if its owner has cancelled one of its tasks.
    const bool counts = has_run(status.tasks[edge.parent]) ||
                        status.tasks[edge.parent].state == TaskState::cancelled ||
                        whole.tasks[edge.parent].role == Role::subworkflow_end;
    if (counts && is_part_of_try(rules) && rules.dag_part <= up_to &&
        rules.is_final == whole.rules_of(task).is_final && (!last || place(edge.parent) > place(*last)))
      last = edge.parent;
  }
  return last;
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
  if (rules.dag_part == DagPart::none) return {};
  const auto* const command = std::get_if<std::string>(&whole.step_of(task.index).command);
  const auto mentions = [&](std::string_view word) {
    return rules.condition.find(word) != std::string::npos ||
           (command != nullptr && command->find(word) != std::string::npos);
  };
  const std::optional<TaskId> dag = dag_around(whole, task.index);
  std::vector<std::string> variables;
  if (mentions("WEFT_RETRY"))
    variables.push_back(fmt::format("WEFT_RETRY={}", status.tasks[task.index].failures));
  if (dag && mentions("WEFT_DAG_IS_DONE"))
    variables.push_back(
        fmt::format("WEFT_DAG_IS_DONE={}", is_rescued(whole, status, node_of_part(whole, task.index), *dag)));
  if (const auto last = last_part_before(whole, status, task.index, DagPart::post))
    add_statuses(statuses_of_part(whole, status, *last), variables);
  if (const auto pre = last_part_before(whole, status, task.index, DagPart::pre))
    variables.push_back(fmt::format("WEFT_DAG_PRE={}", status_of(status.tasks[*pre])));
  // Counting takes a pass over all tasks.
  if (!rules.is_final && !mentions("WEFT_DAG_COUNT_") && !mentions("${DAG_STATUS:-0}") &&
      !mentions("${FAILED_COUNT:-0}"))
    return variables;

  const NodeCounts counts = count_nodes(whole, status, dag);
  const std::optional<TaskId> aborter = dag ? aborter_of(whole, status, *dag) : std::nullopt;
  const int unless_aborted = counts.failed > 0 ? kNodeFailed : 0;
  variables.insert(
      variables.end(),
      {fmt::format("DAG_STATUS={}", is_aborted || aborter ? kAborted : unless_aborted),
       fmt::format("FAILED_COUNT={}", counts.failed), fmt::format("WEFT_DAG_COUNT_ALL={}", counts.all),
       fmt::format("WEFT_DAG_COUNT_QUEUED={}", counts.running),
       fmt::format("WEFT_DAG_COUNT_DONE={}", counts.done),
       fmt::format("WEFT_DAG_COUNT_FUTILE={}", counts.futile)});
  if (rules.dag_part == DagPart::exit)
    variables.push_back(fmt::format("WEFT_DAG_EXIT={}", status_of_dag(whole, status, task.index, aborter)));
  return variables;
}

}  // namespace weft
