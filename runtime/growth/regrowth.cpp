#include "runtime/growth/regrowth.hpp"

#include <unordered_map>

namespace weft {

namespace {

using ExpansionInputs = std::unordered_map<std::string_view, const ExpansionInput*>;

/// Those of the tasks that no other such task comes before.
std::vector<ExpansionRequest> first_expansion_inputs(const Workflow& whole, const ExpansionInputs& recorded) {
  std::vector<ExpansionRequest> expansion_inputs;
  PerTask<bool> comes_later(whole.graph.vertex_count());
  for (const TaskId vertex : whole.graph.order()) {
    bool holds_up = comes_later[vertex];
    if (!holds_up && whole.expansions.contains(vertex)) {
      const auto expansion_input = recorded.find(whole.name_once_read(vertex));
      holds_up = expansion_input != recorded.end();
      if (holds_up) expansion_inputs.push_back({vertex, *expansion_input->second});
    }
    for (const Arc arc : holds_up ? whole.graph.children(vertex) : std::span<const Arc>())
      comes_later[arc.child] = true;
  }
  return expansion_inputs;
}

}  // namespace

void regrow(Workflow& workflow, const RunStatus& run, const std::function<void(const Splicing&)>& on_grown) {
  ExpansionInputs recorded;
  for (const TaskStatus& task : run.tasks.with_placeholders()) {
    if (!task.expansion_input.empty()) recorded.emplace(task.name, &task.expansion_input);
  }
  while (!workflow.expansions.empty()) {
    const Splicing splicing = splice(workflow, first_expansion_inputs(workflow, recorded), [](Workflow&) {});
    if (splicing.taken.empty()) return;
    if (on_grown) on_grown(splicing);
  }
}

}  // namespace weft
