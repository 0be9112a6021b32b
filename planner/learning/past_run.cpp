#include "planner/learning/past_run.hpp"

#include <xxhash.h>

#include "base/limits.hpp"
#include "planner/learning/patterns.hpp"

namespace weft {
namespace {

std::uint64_t hash_onto(std::uint64_t hash, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), hash);
}

}  // namespace

std::uint64_t step_key(const Step& step) {
  std::uint64_t key = hash_onto(step.needs.cores, step.name);
  if (const auto* script = std::get_if<std::string>(&step.command)) {
    key = hash_onto(key, *script);
  } else {
    for (const std::string& argument : std::get<std::vector<std::string>>(step.command))
      key = hash_onto(key, argument);
  }
  // A sum makes the key independent of the variables' order.
  std::uint64_t variables = 0;
  for (const auto& [name, value] : step.env) variables += hash_onto(hash_onto(0, name), value);
  return key + variables;
}

std::uint64_t member_key(const Task& task) { return hash_onto(0, task.name); }

std::uint64_t scenario_key(const Step& step) {
  return hash_onto(hash_onto(hash_onto(0, step.name), step.rules().condition), step.rules().until);
}

std::uint64_t setup_key(const Setup& setup) { return hash_onto(hash_onto(0, setup.name), setup.script); }

std::vector<PastRun::Sample>& PastRun::samples_of(const Step& step) {
  constexpr std::size_t kMostDefinitions = 2000;
  const auto [list, is_new] = samples.try_emplace(step_key(step));
  if (is_new && definitions.size() < kMostDefinitions)
    definitions[definition_key(step)] = Definition::of(step);
  return list->second;
}

Bytes InputSizes::own(TaskId vertex) const {
  double total = 0;
  for (const FileId file : workflow_->own_inputs(vertex))
    total += static_cast<double>((*sizes_)[file].count) *
             (counts_uncompressed_ ? static_cast<double>(workflow_->files[file].compression) : 1);
  return {static_cast<std::int64_t>(std::min(total, limits::kLargestSize))};
}

Bytes InputSizes::of(TaskId task) {
  Bytes total = own(task);
  for (const Edge& edge : workflow_->graph.parents(task)) {
    if (!workflow_->graph.is_join(edge.parent)) continue;
    const auto [join, is_new] = joins_.try_emplace(edge.parent);
    if (is_new) join->second = own(edge.parent);
    total.count += join->second.count;
  }
  return total;
}

IdVector<FileId, Bytes> file_sizes_of(const Workflow& workflow) {
  IdVector<FileId, Bytes> sizes;
  for (const File& file : workflow.files) sizes.add(file.size);
  return sizes;
}

PastRun digest_run(const Workflow& workflow, const Platform& platform, const RunStatus& status,
                   const PerNode<double>& node_slowdowns) {
  constexpr std::size_t kMostNumbers = 150'000;
  constexpr std::size_t kNumbersOfSample = 6;
  constexpr double kFaultySlowdown = 2;
  PastRun run;
  for (const Node& node : platform.nodes) run.nodes.add(Hardware::of(node));

  digest_patterns(workflow, status, run);

  IdVector<FileId, Bytes> sizes = file_sizes_of(workflow);
  std::vector<TaskId> measured;
  std::size_t numbers = 0;
  for (const TaskId task : status.tasks.ids()) {
    if (status.tasks[task].state != TaskState::succeeded || status.tasks[task].is_up_to_date() ||
        workflow.tasks[task].role != Role::work || workflow.rules_of(task).takes_no_core)
      continue;
    const AttemptStatus& last = status.tasks[task].attempts.back();
    for (std::size_t output = 0; last.succeeded() && output < last.output_sizes.size(); ++output)
      sizes[workflow.tasks[task].outputs.at(output)] = last.output_sizes[output];
    // A job may have begun on a node that was not planned with.
    const NodeId node = last.further_node.value_or(last.node);
    if (last.epoch < status.epoch || !platform.nodes.contains(node)) continue;
    if (workflow.step_of(task).estimate.learned && node_slowdowns[node] >= kFaultySlowdown) continue;
    measured.push_back(task);
    numbers += kNumbersOfSample + last.output_sizes.size();
  }

  // Keep every `stride`th task, and also each step's first task while there is room.
  const std::size_t stride = 1 + (numbers / kMostNumbers);
  InputSizes inputs(workflow, sizes, run.counts_uncompressed);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < measured.size() && kept < 2 * kMostNumbers; ++index) {
    const TaskId id = measured[index];
    const Task& task = workflow.tasks[id];
    if (index % stride != 0 && task.step == workflow.tasks[measured[index - 1]].step) continue;
    const AttemptStatus& last = status.tasks[id].attempts.back();
    const auto [wall, cpu] = mean_iteration_of(status.tasks[id]);
    run.samples_of(workflow.steps[task.step])
        .push_back({member_key(task), last.further_node.value_or(last.node), wall, cpu, last.peak_memory,
                    inputs.of(id), last.output_sizes});
    kept += kNumbersOfSample + last.output_sizes.size();
  }
  return run;
}

}  // namespace weft
