#include "runtime/growth/regrowth.hpp"

#include <unordered_map>

namespace weft {

namespace {

using InputsByTask = std::unordered_map<std::string_view, const ExpansionInput*>;

/// Gives the recorded expansions that do not wait for another recorded expansion.
std::vector<ExpansionRequest> next_requests(const Workflow& whole, const InputsByTask& recorded) {
  std::vector<ExpansionRequest> requests;
  PerTask<bool> comes_later(whole.graph.vertex_count());
  for (const TaskId vertex : whole.graph.order()) {
    bool blocks_children = comes_later[vertex];
    if (!blocks_children && whole.expansions.contains(vertex)) {
      const auto expansion_input = recorded.find(whole.name_once_read(vertex));
      blocks_children = expansion_input != recorded.end();
      if (blocks_children) requests.push_back({vertex, *expansion_input->second});
    }
    for (const Arc arc : blocks_children ? whole.graph.children(vertex) : std::span<const Arc>())
      comes_later[arc.child] = true;
  }
  return requests;
}

}  // namespace

void regrow(Workflow& workflow, const RunStatus& run, const std::function<void(const Splicing&)>& on_grown) {
  InputsByTask recorded;
  for (const TaskStatus& task : run.tasks.with_placeholders()) {
    if (!task.expansion_input.empty()) recorded.emplace(task.name, &task.expansion_input);
  }
  const Recall recall = [&](TaskId, TaskId task) {
    const auto read = recorded.find(workflow.name_once_read(task));
    return read == recorded.end() ? std::nullopt : std::optional(*read->second);
  };
  while (!workflow.expansions.empty()) {
    const Splicing splicing =
        splice(workflow, next_requests(workflow, recorded), [](Workflow&) {}, on_grown ? Recall() : recall);
    if (splicing.taken.empty()) return;
    if (on_grown) on_grown(splicing);
  }
}

}  // namespace weft
