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

std::string unmet_resource(const Step& step, const ResourceNeed& need, const Platform& platform) {
  std::int64_t most = 0;
  std::vector<std::string_view> known;
  for (const Node& node : platform.nodes) {
    if (!node.supplies) continue;
    for (const auto& [name, supply] : *node.supplies) {
      known.push_back(name);
      if (name == need.name) most = std::max(most, supply.count);
    }
  }
  if (need.is_gpu_type())
    return fmt::format("task '{}' needs '{}', a type that no node has{}", step.name, need.name,
                       suggestion(need.name, known));
  if (most > 0)
    return fmt::format("task '{}' needs {} of '{}', and no node has more than {}", step.name, need.count,
                       need.name, most);
  const std::string near = suggestion(need.name, known);
  return fmt::format(
      "task '{}' needs '{}', which is no generic resource or licence of these nodes{}", step.name, need.name,
      near.empty() ? "; for a limit of your own, give its total under the top-level key 'resources'" : near);
}

std::string unmet_need(const Step& step, const Platform& platform) {
  const auto lacks_resource = [&](const Node& node) { return lacking_resource(node, step) != nullptr; };
  if (std::ranges::all_of(platform.nodes, lacks_resource))
    return unmet_resource(step, *lacking_resource(*platform.nodes.begin(), step), platform);
  const Node& nearest = *std::ranges::max_element(platform.nodes, {}, [&](const Node& node) {
    return std::tuple(step.constraint.admits(node.features), !lacks_resource(node),
                      std::min(node.capacity.gpus, step.needs.gpus),
                      std::min(node.capacity.cores, step.needs.cores), node.capacity.memory);
  });
  if (!step.constraint.admits(nearest.features)) return unmet_constraint(step, platform);
  return fmt::format(
      "task '{}' needs {}, which no node{} has; the nearest is {}, with {}{}", step.name, to_text(step.needs),
      step.constraint.features.empty() ? "" : " that meets its constraint", nearest.name,
      to_text(nearest.capacity),
      step.batch && step.batch->ranks > step.nodes && step.batch->shape.most_nodes == step.nodes
          ? "; to spread its ranks, give the script a larger -N"
          : "");
}

int count_able(const Step& step, const Platform& platform) {
  int able = 0;
  for (auto node = platform.nodes.begin(); node != platform.nodes.end() && able < step.nodes; ++node)
    able += can_hold(*node, step) ? 1 : 0;
  return able;
}

bool is_left_open(const Step& step) {
  return step.batch && !step.rules().takes_no_core &&
         (step.batch->shape.takes_all_memory || step.batch->shape.most_nodes > step.nodes);
}

/// Takes the fewest nodes that hold the ranks. What the task's own keys have changed stays as it is.
void spread_ranks(Step& step, const Platform& platform) {
  const JobShape& shape = step.batch->shape;
  const Resources asked = shape.needs_on(step.nodes);
  const int most = std::min(shape.most_nodes, static_cast<int>(platform.nodes.size()));
  for (Step spread = step; spread.nodes <= most; ++spread.nodes) {
    spread.needs = shape.needs_on(spread.nodes);
    if (step.needs.memory != asked.memory) spread.needs.memory = step.needs.memory;
    if (step.needs.gpus != asked.gpus) spread.needs.gpus = step.needs.gpus;
    if (count_able(spread, platform) < spread.nodes) continue;
    step = std::move(spread);
    return;
  }
}

void take_all_memory(Step& step, const Platform& platform) {
  Bytes least = kUnlimitedMemory;
  for (const Node& node : platform.nodes) {
    if (can_hold(node, step)) least = std::min(least, node.capacity.memory);
  }
  if (least != kUnlimitedMemory) step.needs.memory = least;
}

}  // namespace

const ResourceNeed* lacking_resource(const Node& node, const Step& step) {
  if (!node.supplies) return nullptr;
  for (const ResourceNeed& need : step.rules().resources) {
    const auto supply = node.supplies->find(need.name);
    if (supply == node.supplies->end() ? !need.limit : supply->second.count < need.count) return &need;
  }
  return nullptr;
}

void fit_scripts(Workflow& workflow, const Platform& platform) {
  for (Step& step : workflow.steps) {
    if (!is_left_open(step)) continue;
    if (step.batch->shape.most_nodes > step.nodes) spread_ranks(step, platform);
    if (step.batch->shape.takes_all_memory && step.needs.memory.count == 0) take_all_memory(step, platform);
  }
}

std::optional<Workflow> with_fitted_scripts(const Workflow& workflow, const Platform& platform) {
  if (std::ranges::none_of(workflow.steps, is_left_open)) return std::nullopt;
  Workflow fitted = workflow;
  fit_scripts(fitted, platform);
  return fitted;
}

void require_needs_met(const Workflow& workflow, const Platform& platform) {
  Mistakes mistakes;
  for (const Step& step : workflow.steps) {
    const int able = count_able(step, platform);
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
