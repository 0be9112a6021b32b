#include "formats/expand/cycles.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "weft/base/input_error.hpp"

namespace weft::formats {

void require_no_cycle(const Workflow& workflow, std::string_view ways) {
  std::vector<TaskId> cycle = workflow.graph.find_cycle();
  if (cycle.empty()) return;
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  cycle.push_back(cycle.front());

  constexpr std::size_t kMostShown = 50;
  std::vector<std::string> names;
  for (std::size_t position = 0; position < cycle.size(); ++position) {
    if (position < kMostShown || position + 1 == cycle.size()) {
      names.push_back(workflow.tasks[cycle[position]].name);
    } else if (position == kMostShown) {
      names.push_back(fmt::format("({} more)", cycle.size() - kMostShown - 1));
    }
  }
  throw FileError(workflow.source, workflow.step_of(cycle.front()).line,
                  fmt::format("dependency cycle: {}; each waits for the one before it, through {}",
                              fmt::join(names, " -> "), ways));
}

}  // namespace weft::formats
