#include "weft/model/workflow.hpp"

#include <algorithm>

namespace weft {

std::vector<FileId> Workflow::inputs_of(TaskId task) const {
  std::vector<FileId> all = tasks[task].inputs;
  for (const Edge& edge : graph.parents(task)) {
    if (!graph.is_join(edge.parent)) continue;
    const std::vector<FileId>& shared = joined_inputs[index_of(edge.parent) - tasks.size()];
    all.insert(all.end(), shared.begin(), shared.end());
  }
  sort_and_drop_repeats(all);
  return all;
}

}  // namespace weft
