#include "runtime/capture/job_wiring.hpp"

#include <algorithm>

#include "runtime/capture/job_steps.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {

JobWiring::JobWiring(Workflow& whole, Admit admit) : whole_(&whole), admit_(std::move(admit)), graph_(whole) {
  for (const StepId step : whole.steps.ids()) {
    if (whole.steps[step].rules().is_captured()) steps_[whole.steps[step].file_hash] = step;
  }
}

Step JobWiring::admitted_step(const Kind& kind, const Step& driver, const Admit& admit) {
  Workflow alone{.source = "sbatch"};
  const StepId id = alone.steps.add(step_for(kind, driver));
  admit(alone);
  return std::move(alone.steps[id]);
}

TaskId JobWiring::add(TaskId driver, const Kind& kind, const std::string& name, Variables variables) {
  const std::size_t key = key_of(kind, whole_->step_of(driver));
  if (!steps_.contains(key))
    steps_[key] = whole_->steps.add(admitted_step(kind, whole_->step_of(driver), admit_));
  const Task& own = whole_->tasks[driver];
  Task task{.name = own.name + '/' + name, .step = steps_[key], .variables = std::move(variables)};
  if (kind.is_script()) {
    std::ranges::copy(own.variables, std::back_inserter(task.variables));
    task.dir = own.dir;
    task.named_files = own.named_files;
  }
  const TaskId id = whole_->tasks.add(std::move(task));
  graph_.add({id, driver}, EdgeKind::end);
  return id;
}

void JobWiring::add_waits(std::span<const TaskId> parents, std::span<const TaskId> children) {
  if (parents.size() > 1 && children.size() > 1) {
    const TaskId join = graph_.add_join({});
    for (const TaskId parent : parents) graph_.add({parent, join}, EdgeKind::end);
    for (const TaskId child : children) graph_.add({join, child}, kOrderOnly);
    return;
  }
  for (const TaskId parent : parents) {
    for (const TaskId child : children) graph_.add({parent, child}, EdgeKind::end);
  }
}

void JobWiring::finish() && { std::move(graph_).finish(); }

void forget_waits(Workflow& whole, const std::vector<TaskId>& sorted_tasks) {
  if (sorted_tasks.empty()) return;
  Wiring kept;
  for (const Edge& edge : whole.graph.edges()) {
    if (!std::ranges::binary_search(sorted_tasks, edge.child)) kept.add(edge, whole.graph.edge_kinds(edge));
  }
  whole.graph = Graph(whole.tasks.size(), kept, whole.joined_inputs.size());
}

}  // namespace weft::capture
