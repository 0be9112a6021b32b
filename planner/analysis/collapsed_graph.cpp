#include "planner/analysis/collapsed_graph.hpp"

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

namespace weft {
namespace {

constexpr std::size_t kMostBoxes = 120;

std::string without_digits(std::string name) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  std::ranges::replace_if(name, is_digit, '#');
  name.erase(
      std::ranges::unique(name, [](char one, char other) { return one == '#' && other == '#'; }).begin(),
      name.end());
  return name;
}

/// Makes one box for each name, numbered in the order in which the names first appear.
CollapsedGraph group_by(const std::vector<TaskId>& order, const std::function<std::string(TaskId)>& name_of) {
  CollapsedGraph collapsed{.box_of = PerTask<std::size_t>(order.size())};
  std::unordered_map<std::string, std::size_t> numbers;
  for (const TaskId task : order) {
    const auto [entry, is_new] = numbers.try_emplace(name_of(task), collapsed.boxes.size());
    if (is_new) collapsed.boxes.push_back({entry->first});
    collapsed.box_of[task] = entry->second;
  }
  return collapsed;
}

/// Adds the arrows and levels. An arrow back to an earlier box, as in a loop, is left out.
void connect(CollapsedGraph& collapsed, const Graph& graph, const RunStatus& status) {
  std::set<std::pair<std::size_t, std::size_t>> arrows;
  PerTask<std::vector<std::size_t>> sources(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    std::vector<std::size_t> before;
    for (const Edge& edge : graph.parents(vertex))
      before.insert(before.end(), sources[edge.parent].begin(), sources[edge.parent].end());
    sort_and_drop_repeats(before);
    const bool is_shown = !graph.is_join(vertex) && !status.tasks.is_placeholder(vertex);
    for (const std::size_t box : before) {
      if (is_shown && box < collapsed.box_of[vertex]) arrows.emplace(box, collapsed.box_of[vertex]);
    }
    sources[vertex] = is_shown ? std::vector{collapsed.box_of[vertex]} : std::move(before);
  }
  collapsed.arrows.assign(arrows.begin(), arrows.end());
  for (const auto& [from, to] : collapsed.arrows)
    collapsed.boxes[to].level = std::max(collapsed.boxes[to].level, collapsed.boxes[from].level + 1);
}

}  // namespace

CollapsedGraph collapse_graph(const RunStatus& status) {
  if (!status.has_shape()) return {{{status.name}}, PerTask<std::size_t>(status.tasks.id_limit())};
  const Graph graph = status.shape.graph();
  PerTask<std::size_t> depths(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    for (const Edge& edge : graph.parents(vertex))
      depths[vertex] = std::max(depths[vertex], depths[edge.parent] + (graph.is_join(vertex) ? 0 : 1));
  }
  std::vector<TaskId> order;
  for (const TaskId task : status.tasks.with_placeholders().ids()) order.push_back(task);
  std::ranges::stable_sort(
      order, {}, [&](TaskId task) { return std::pair(status.tasks.is_placeholder(task), depths[task]); });

  CollapsedGraph collapsed = group_by(order, [&](TaskId task) { return status.shape.step_of(task).name; });
  if (collapsed.boxes.size() > kMostBoxes / 3) {
    CollapsedGraph coarser =
        group_by(order, [&](TaskId task) { return without_digits(status.shape.step_of(task).name); });
    if (coarser.boxes.size() * 2 < collapsed.boxes.size()) collapsed = std::move(coarser);
  }
  if (collapsed.boxes.size() > kMostBoxes) {
    const std::size_t band = 1 + (*std::ranges::max_element(depths) / (kMostBoxes / 3));
    collapsed = group_by(order, [&](TaskId task) {
      return fmt::format("depth {}{}", (depths[task] / band * band) + 1, band > 1 ? " on" : "");
    });
  }
  connect(collapsed, graph, status);
  return collapsed;
}

}  // namespace weft
