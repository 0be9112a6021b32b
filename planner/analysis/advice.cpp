#include "planner/analysis/advice.hpp"

#include <algorithm>

#include "planner/status/saved_work.hpp"
#include "weft/base/input_error.hpp"
#include "weft/search/planner.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft {
namespace {

/// Turns a task's actual time into an estimate. A task that only waited takes equally long on any node.
Estimate estimate_for(const RunStatus& status, const TaskStatus& task, Task& copy) {
  static const auto kWaits = std::make_shared<const Experience>(Experience{.busy = 0});
  constexpr double kBusy = 0.05;
  if (task.state == TaskState::skipped) return {.at_unit_speed = Seconds{0}};
  if (task.state == TaskState::running)
    return {.at_unit_speed = later(task.predicted.end - task.predicted.start, status.elapsed - task.start()) *
                             status.nodes[task.attempts.back().node].speed};
  if (task.state != TaskState::succeeded || task.attempts.empty())
    return {.at_unit_speed =
                (task.predicted.end - task.predicted.start) * status.nodes[task.predicted.node].speed};
  const AttemptStatus& last = task.attempts.back();
  const Seconds took = last.end.value_or(last.start) - last.start;
  copy.learned_work = (took * last.iteration) + saved_work_of(task).time;
  if (last.cpu_time < took * kBusy) return {.learned = kWaits};
  return {.at_unit_speed = copy.learned_work * status.nodes[last.node].speed};
}

Workflow as_it_ran(const RunStatus& status) {
  Workflow workflow{.graph = status.shape.graph()};
  workflow.joined_inputs.resize(status.shape.join_count);
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    Task task;
    Step step = status.shape.step_of(id);
    step.estimate = estimate_for(status, status.tasks[id], task);
    task.step = workflow.steps.add(std::move(step));
    workflow.tasks.add(std::move(task));
  }
  // One file represents all the files on an edge.
  for (const Edge& edge : workflow.graph.edges()) {
    if (edge.local.files == 0 || workflow.graph.is_join(edge.parent)) continue;
    const FileId file = workflow.files.add({.path = LocalPath(std::to_string(workflow.files.size())).text(),
                                            .size = {static_cast<std::int64_t>(edge.local.bytes)},
                                            .writer = edge.parent});
    workflow.tasks[edge.parent].outputs.push_back(file);
    (workflow.graph.is_join(edge.child) ? workflow.joined_inputs[workflow.graph.number_of_join(edge.child)]
                                        : workflow.tasks[edge.child].inputs)
        .push_back(file);
  }
  return workflow;
}

/// Empty if some task fits on no node.
std::optional<Seconds> simulated_makespan(const Workflow& workflow, const Platform& platform) try {
  const Costs costs(workflow, platform);
  Plan plan = make_plan(costs, {"heft"});
  simulate_times(costs, plan, Policy::fixed);
  return plan.makespan;
} catch (const InputError&) {
  return std::nullopt;
}

Platform with_copy_of(Platform platform, NodeId node) {
  const NodeId copy = platform.nodes.add(platform.nodes[node]);
  for (Link& link : platform.links) {
    for (std::vector<NodeId>* end : {&link.from, &link.to}) {
      if (std::ranges::count(*end, node) > 0) end->push_back(copy);
    }
  }
  return platform;
}

void add_other_sizes(const RunStatus& status, const Platform& platform, Advice& advice) {
  constexpr double kAlike = 0.15;
  const Workflow workflow = as_it_ran(status);
  const std::optional<Seconds> as_it_is = simulated_makespan(workflow, platform);
  if (!as_it_is || as_it_is->count() <= 0) return;
  advice.is_simulated_makespan = std::abs((advice.makespan / *as_it_is) - 1) > kAlike;
  const Seconds makespan = advice.is_simulated_makespan ? advice.makespan = *as_it_is : advice.makespan;
  std::vector<NodeId> by_power;
  for (const NodeId node : platform.nodes.ids()) by_power.push_back(node);
  // Among equal nodes, plans fill the first, so the last is the one to drop.
  std::ranges::reverse(by_power);
  std::ranges::stable_sort(by_power, {}, [&](NodeId node) {
    return platform.nodes[node].speed * platform.nodes[node].capacity.cores;
  });

  const auto add = [&](NodeId node, bool is_added, const Platform& other) {
    const std::optional<Seconds> time =
        other.nodes.empty() ? std::nullopt : simulated_makespan(workflow, other);
    // A list scheduler can do worse with more nodes, but a run need not use the added node.
    if (time)
      advice.sizes.push_back({platform.nodes[node].name, is_added,
                              makespan * (is_added ? std::min(*time / *as_it_is, 1.0) : *time / *as_it_is)});
  };
  add(by_power.front(), false, platform.subset({by_power.begin() + 1, by_power.end()}));
  add(by_power.back(), true, with_copy_of(platform, by_power.back()));
}

std::vector<Advice::Excess> excesses_of(const RunStatus& status) {
  constexpr Seconds kShortestMeaningful{0.2};
  constexpr Bytes kNotable = Bytes::mebibytes(256);
  struct Use {
    const Step* step;
    std::optional<double> cores;
    Bytes memory;
  };
  std::map<std::string_view, Use> uses;
  for (const TaskId task : status.tasks.ids()) {
    const Step& step = status.shape.step_of(task);
    for (const AttemptStatus& attempt : status.tasks[task].attempts) {
      // The usage of a multi-node task is unknown, because its ranks are not the task's own processes.
      if (!attempt.succeeded() || step.nodes > 1) continue;
      Use& use = uses.try_emplace(step.name, Use{&step}).first->second;
      const Seconds took = attempt.end.value_or(attempt.start) - attempt.start;
      if (took >= kShortestMeaningful) use.cores = std::max(use.cores.value_or(0), attempt.cpu_time / took);
      use.memory = std::max(use.memory, attempt.peak_memory);
    }
  }
  std::vector<Advice::Excess> found;
  for (const auto& [name, use] : uses) {
    const Resources& needs = use.step->needs;
    if (use.cores && needs.cores >= 2 * std::max(*use.cores, 1.0))
      found.push_back({use.step->name, false, static_cast<double>(needs.cores), *use.cores});
    if (needs.memory >= kNotable && needs.memory.count / 4 >= use.memory.count)
      found.push_back({use.step->name, true, static_cast<double>(needs.memory.count),
                       static_cast<double>(use.memory.count)});
  }
  return found;
}

}  // namespace

Advice advise(const RunStatus& status, const std::optional<Platform>& platform) {
  constexpr std::size_t kMostSimulated = 300'000;
  if (!status.has_shape()) return {};
  // An elastic run chooses its own size.
  const bool is_simulated =
      platform && status.allocations.empty() && status.tasks.id_limit() <= kMostSimulated;
  const Seconds makespan =
      (status.state == RunState::succeeded ? status.makespan : status.forecast).value_or(Seconds{0});
  Advice advice{.makespan = makespan, .excesses = excesses_of(status)};
  if (is_simulated) add_other_sizes(status, *platform, advice);
  return advice;
}

CoreTime core_time_of(const RunStatus& status) {
  CoreTime time;
  bool are_jobs = false;
  for (const TaskId task : status.tasks.with_placeholders().ids()) {
    const double cores = status.has_shape() ? status.shape.step_of(task).needs.cores : 1;
    for (const AttemptStatus& attempt : status.tasks[task].attempts) {
      time.used +=
          (attempt.end.value_or(status.elapsed) - attempt.start) * cores * (1 + attempt.partners.size());
      are_jobs |= attempt.is_job;
    }
  }
  time.idle = are_jobs ? Seconds{0} : later(status.core_time - time.used, Seconds{0});
  return time;
}

}  // namespace weft
