#include "weft/growth/regrowth.hpp"

#include <unordered_map>

namespace weft {

namespace {

using Readings = std::unordered_map<std::string_view, const Reading*>;

/// Those of the tasks that no other such task comes before.
std::vector<TaskReading> first_readings(const Workflow& whole, const Readings& recorded) {
  std::vector<TaskReading> readings;
  PerTask<bool> comes_later(whole.graph.vertex_count());
  for (const TaskId vertex : whole.graph.order()) {
    bool holds_up = comes_later[vertex];
    if (!holds_up && whole.openings.contains(vertex)) {
      const auto reading = recorded.find(whole.name_once_read(vertex));
      holds_up = reading != recorded.end();
      if (holds_up) readings.push_back({vertex, *reading->second});
    }
    for (const Arc arc : holds_up ? whole.graph.children(vertex) : std::span<const Arc>())
      comes_later[arc.child] = true;
  }
  return readings;
}

}  // namespace

void regrow(Workflow& workflow, const RunStatus& run, const std::function<void(const Splicing&)>& on_grown) {
  Readings recorded;
  for (const TaskStatus& task : run.tasks) {
    if (!task.reading.empty()) recorded.emplace(task.name, &task.reading);
  }
  while (!workflow.openings.empty()) {
    const Splicing splicing = splice(workflow, first_readings(workflow, recorded), [](Workflow&) {});
    if (splicing.taken.empty()) return;
    if (on_grown) on_grown(splicing);
  }
}

}  // namespace weft
