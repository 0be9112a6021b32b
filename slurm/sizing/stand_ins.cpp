#include "slurm/sizing/stand_ins.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "slurm/sizing/job_size.hpp"

namespace weft::slurm {
namespace {

/// It stands for a node of a partition that is private too.
constexpr Resources kUnknownNode{4, Bytes::mebibytes(4096)};

Resources stand_in_capacity(const Partition& partition, int count, const Workflow& workflow,
                            const Request& request) {
  const Resources& total = partition.total;
  Resources each =
      total.cores == 0
          ? kUnknownNode
          : Resources{total.cores / count, {total.memory.count / count}, (total.gpus + count - 1) / count};
  // Some nodes have less than the mean, and some memory may be set aside.
  each.memory.count /= 2;
  each = most_of(each, {request.cores_per_node.value_or(1), request.memory_per_node.value_or(Bytes{}),
                        request.gpus_per_node.value_or(0)});
  for (const Step& step : workflow.steps) {
    Resources need = step.needs;
    need.memory.count += kOwnMemory.count;
    each = most_of(each, need);
  }
  const auto per_core = request.memory_per_core ? request.memory_per_core : partition.default_memory_per_core;
  if (!request.leaves_memory()) {
    each.memory = std::max({each.memory, Bytes{per_core.value_or(Bytes{}).count * each.cores},
                            partition.default_memory_per_node.value_or(Bytes{})});
  }
  // RealMemory is 1 where the site does not state it.
  if (total.cores > 0 && total.memory <= Bytes::mebibytes(count)) each.memory = kUnlimitedMemory;
  return each;
}

}  // namespace

std::vector<NodeRecord> stand_in_records(const Partition& partition, const Workflow& workflow,
                                         const Request& request) {
  std::vector<std::string> names = partition.node_names();
  if (names.empty()) {
    std::size_t count = std::max<std::size_t>(request.max_nodes.value_or(request.unasked_nodes), 1);
    for (const Step& step : workflow.steps) count = std::max<std::size_t>(count, step.nodes);
    names = request.required_nodes;
    while (names.size() < count) names.push_back(fmt::format("hidden{}", names.size() + 1));
  }
  std::set<std::string> features;
  for (const Step& step : workflow.steps)
    features.insert(step.constraint.features.begin(), step.constraint.features.end());
  std::string asked = request.constraint;
  std::ranges::replace_if(asked, [](char letter) { return letter == '&' || letter == '|'; }, ',');
  for (std::string& feature : split(asked, ',')) features.insert(std::move(feature));

  const Resources each = stand_in_capacity(partition, static_cast<int>(names.size()), workflow, request);
  std::vector<NodeRecord> records;
  records.reserve(names.size());
  for (std::string& name : names) {
    records.push_back(
        {.node = {.name = std::move(name), .capacity = each, .features = {features.begin(), features.end()}},
         .partition = partition.name,
         .state = "idle",
         .free = each});
  }
  return records;
}

std::string constraint_for_all_tasks(const Workflow& workflow) {
  std::set<std::string> terms;
  for (const Step& step : workflow.steps) {
    const Constraint& own = step.constraint;
    if (own.any_will_do && own.features.size() > 1) {
      terms.insert(fmt::format("({})", fmt::join(own.features, "|")));
    } else {
      terms.insert(own.features.begin(), own.features.end());
    }
  }
  return fmt::to_string(fmt::join(terms, "&"));
}

}  // namespace weft::slurm
