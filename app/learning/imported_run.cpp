#include "app/learning/imported_run.hpp"

#include <random>

#include "base/text.hpp"

namespace weft::app {

std::string job_name_of(const BatchSettings& script) {
  return script.job_name.empty() ? os::Path(script.path).filename().native() : script.job_name;
}

bool can_learn(const Workflow& workflow, TaskId task) {
  const Role role = workflow.tasks[task].role;
  return role == Role::work || (role == Role::sweep && workflow.expansions.contains(task));
}

ImportedRun::ImportedRun(const Workflow& workflow, std::optional<ProbeCache> nodes)
    : workflow_(&workflow), nodes_(std::move(nodes)) {
  std::map<std::string, Target> by_job_name;
  for (const TaskId id : workflow.tasks.ids()) {
    const Task& task = workflow.tasks[id];
    const Step& step = workflow.steps[task.step];
    if (!can_learn(workflow, id)) continue;
    targets_[step.name].steps.insert(task.step);
    if (task.name != step.name) targets_.try_emplace(task.name, Target{{task.step}, id});
    if (step.batch) by_job_name[job_name_of(*step.batch)].steps.insert(task.step);
    // An entry of a sub-workflow may go by its own name.
    by_job_name[step.name.substr(step.name.rfind('/') + 1)].steps.insert(task.step);
  }
  targets_.merge(by_job_name);
  for (const auto& [name, target] : targets_) targets_in_lower_case_.try_emplace(in_lower_case(name), target);
}

const ImportedRun::Target* ImportedRun::find(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (const auto exact = targets_.find(name); exact != targets_.end()) return &exact->second;
    const auto similar = targets_in_lower_case_.find(in_lower_case(name));
    if (similar != targets_in_lower_case_.end()) return &similar->second;
  }
  return nullptr;
}

NodeId ImportedRun::node_for(const formats::RecordedTime& time) {
  Hardware hardware = nodes_ ? nodes_->hardware_of(time.node) : Hardware::unknown();
  if (time.speed) hardware = {.speed = *time.speed};
  const auto [known, is_new] = node_ids_.try_emplace({hardware.speed, hardware.cpu_share});
  if (is_new) known->second = run_.nodes.add(hardware);
  return known->second;
}

std::string_view ImportedRun::add(const formats::RecordedTime& time) {
  const Target* const target = find(time.names);
  if (target == nullptr) return {};
  const PastRun::Sample sample{.member = target->member ? member_key(workflow_->tasks[*target->member]) : 0,
                               .node = node_for(time),
                               .wall = time.wall,
                               .cpu = time.cpu.value_or(time.wall),
                               .peak_memory = time.peak_memory,
                               .input_size = time.input_size.value_or(Bytes{}),
                               .has_input_size = time.input_size.has_value()};
  for (const StepId step : target->steps) run_.samples_of(workflow_->steps[step]).push_back(sample);
  return workflow_->steps[*target->steps.begin()].name;
}

PastRun ImportedRun::finish(bool has_uncompressed_sizes) && {
  constexpr std::size_t kMostSamples = 25'000;
  const std::size_t most_of_step = 1 + (kMostSamples / std::max<std::size_t>(run_.samples.size(), 1));
  std::mt19937_64 random{std::random_device()()};
  for (auto& [key, samples] : run_.samples) {
    // The records end with the newest, and the history begins with it.
    std::vector<PastRun::Sample> kept;
    const std::size_t stride = 1 + (samples.size() / (most_of_step + 1));
    for (std::size_t back = 0; back < samples.size(); back += stride) {
      kept.push_back(samples[samples.size() - 1 - back]);
      // A time that names no member must not be taken for another time of the same one.
      if (kept.back().member == 0) kept.back().member = random();
    }
    samples = std::move(kept);
  }
  run_.counts_uncompressed = has_uncompressed_sizes;
  run_.is_imported = true;
  return std::move(run_);
}

}  // namespace weft::app
