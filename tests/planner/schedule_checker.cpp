#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "tests/planner/problem_spec.hpp"

namespace weft::test {
namespace {

constexpr double kRounding = 1e-7;

bool starts_before_its_inputs(const ProblemSpec& problem, const Schedule& schedule, TaskId task,
                              bool classic) {
  const Slot& slot = schedule[task];
  std::map<int, double> arrivals;
  for (const ProblemSpec::Input& input : problem.jobs[index_of(task)].inputs) {
    const Slot& writer = schedule[static_cast<TaskId>(input.writer)];
    double& arrival = arrivals.try_emplace(input.writer, writer.end.count()).first->second;
    if (writer.node == slot.node || !(classic || input.local)) continue;
    const bool on_first_link = index_of(writer.node) + index_of(slot.node) == 1;
    arrival += problem.latency +
               (1.0 * input.bytes / (on_first_link ? problem.first_link_bandwidth : problem.bandwidth));
  }
  return std::ranges::any_of(
      arrivals, [&](const auto& arrival) { return slot.start.count() < arrival.second - kRounding; });
}

/// A node's load rises only when a task starts, so it is enough to check those moments. A task of zero length
/// must fit beside the tasks that began earlier and end later.
bool overloads_its_node(const ProblemSpec& problem, const Schedule& schedule, TaskId task) {
  const Slot& slot = schedule[task];
  int cores = 0;
  int memory = 0;
  int gpus = 0;
  for (const TaskId other : schedule.ids()) {
    const Slot& beside = schedule[other];
    const bool began = slot.start == slot.end ? beside.start < slot.start : beside.start <= slot.start;
    if (other == task ||
        (beside.node == slot.node && began && beside.end.count() > slot.start.count() + kRounding)) {
      cores += problem.jobs[index_of(other)].cores;
      memory += problem.jobs[index_of(other)].memory;
      gpus += problem.jobs[index_of(other)].gpus;
    }
  }
  const ProblemSpec::Machine& machine = problem.machines[index_of(slot.node)];
  return cores > machine.cores || memory > machine.memory || gpus > machine.gpus;
}

std::string check_slots(const ProblemSpec& problem, const Schedule& schedule, bool classic) {
  if (schedule.size() != problem.jobs.size()) return "not every task is placed";
  for (const TaskId task : schedule.ids()) {
    const Slot& slot = schedule[task];
    const auto fault = [&](const char* what) { return fmt::format("t{} {}", index_of(task), what); };
    if (index_of(slot.node) >= problem.machines.size() || slot.start.count() < 0)
      return fault("is out of range");
    if (problem.jobs[index_of(task)].needs_feature && !problem.machines[index_of(slot.node)].has_feature)
      return fault("lacks its feature");
    if (starts_before_its_inputs(problem, schedule, task, classic)) return fault("starts before its inputs");
    if (overloads_its_node(problem, schedule, task)) return fault("overloads its node");
  }
  return {};
}

}  // namespace

std::string check_schedule(const ProblemSpec& problem, const Schedule& schedule, bool classic,
                           double launch) {
  if (std::string fault = check_slots(problem, schedule, classic); !fault.empty()) return fault;
  for (const TaskId task : schedule.ids()) {
    const Slot& slot = schedule[task];
    const double length = problem.run_time(index_of(task), index_of(slot.node)) + (classic ? 0 : launch);
    if (std::abs((slot.end - slot.start).count() - length) > kRounding)
      return fmt::format("t{} has the wrong length", index_of(task));
  }
  return {};
}

std::string check_order_and_room(ProblemSpec problem, const Schedule& schedule) {
  for (ProblemSpec::Job& job : problem.jobs) {
    for (ProblemSpec::Input& input : job.inputs) input.local = false;
  }
  return check_slots(problem, schedule, false);
}

}  // namespace weft::test
