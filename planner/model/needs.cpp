#include "planner/model/needs.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

std::string unmet_constraint(const Step& step, const Platform& platform) {
  std::vector<std::string_view> known;
  for (const Node& node : platform.nodes)
    known.insert(known.end(), node.features.begin(), node.features.end());
  const auto unknown = std::ranges::find_if(step.constraint.features, [&](const std::string& feature) {
    return std::ranges::count(known, feature) == 0;
  });
  return fmt::format("task '{}' has the constraint '{}', which no node meets{}", step.name,
                     to_text(step.constraint),
                     unknown == step.constraint.features.end() ? "" : suggestion(*unknown, known));
}

std::string unmet_need(const Step& step, const Platform& platform) {
  const Node& nearest = *std::ranges::max_element(platform.nodes, {}, [&](const Node& node) {
    return std::tuple(step.constraint.admits(node.features), std::min(node.capacity.gpus, step.needs.gpus),
                      std::min(node.capacity.cores, step.needs.cores), node.capacity.memory);
  });
  if (!step.constraint.admits(nearest.features)) return unmet_constraint(step, platform);
  return fmt::format(
      "task '{}' needs {}, which no node{} has; the nearest is {}, with {}{}", step.name, to_text(step.needs),
      step.constraint.features.empty() ? "" : " that meets its constraint", nearest.name,
      to_text(nearest.capacity),
      step.batch && step.batch->ranks > step.nodes ? "; to spread its ranks, give the script a larger -N"
                                                   : "");
}

}  // namespace

void require_needs_met(const Workflow& workflow, const Platform& platform) {
  Mistakes mistakes;
  for (const Step& step : workflow.steps) {
    int able = 0;
    for (auto node = platform.nodes.begin(); node != platform.nodes.end() && able < step.nodes; ++node)
      able += can_hold(*node, step) ? 1 : 0;
    if (able == 0) {
      mistakes.add({workflow.source, step.line, unmet_need(step, platform)});
    } else if (able < step.nodes) {
      mistakes.add({workflow.source, step.line,
                    fmt::format("task '{}' needs {} nodes with {} each, and only {} can hold it", step.name,
                                step.nodes, to_text(step.needs), counted(able, "node"))});
    }
  }
  mistakes.throw_if_any();
}

}  // namespace weft
