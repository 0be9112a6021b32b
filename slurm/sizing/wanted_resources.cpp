#include "slurm/sizing/wanted_resources.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "slurm/commands/site_resources.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {

namespace {

std::int64_t capped_product(std::int64_t count, std::int64_t times) {
  return std::llround(
      std::min(static_cast<double>(count) * static_cast<double>(times), limits::kLargestSize));
}

std::optional<std::int64_t> supply_on(const Node& node, const std::string& name) {
  if (!node.supplies) return std::nullopt;
  return node.supplies->contains(name) ? node.supplies->at(name).count : 0;
}

}  // namespace

WantedResources::WantedResources(const Workflow& workflow, const sbatch::CommandLine& flags) {
  IdVector<StepId, std::int64_t> tasks(workflow.steps.size());
  // A sweep whose members are not known yet may have any number of them.
  for (const Task& task : workflow.tasks) tasks[task.step] += task.role == Role::sweep ? limits::kCores : 1;
  for (const StepId step : workflow.steps.ids()) {
    for (const ResourceNeed& need : workflow.steps[step].rules().resources)
      add(need, workflow.steps[step], tasks[step]);
  }
  for (auto& [name, wanted] : wanted_) {
    const char* const flag = wanted.is_licence ? "licenses" : "gres";
    const auto typed = flags.find(flag);
    if (typed) wanted.given = supplies_in(*typed)[name].count;
    if (wanted.given.value_or(wanted.largest) < wanted.largest)
      throw InputError(
          fmt::format("a task needs {}:{}, which your --{} lacks; add it there, or leave the flag to weft",
                      name, wanted.largest, flag));
  }
}

void WantedResources::add(const ResourceNeed& need, const Step& step, std::int64_t tasks) {
  if (need.is_gpu_type()) return void(gpu_types_.insert(need.name));
  const bool is_licence = !is_generic_resource(need.name);
  if (is_licence && find_licence(need.name) == nullptr) return;
  Wanted& wanted = wanted_[need.name];
  wanted.is_licence = is_licence;
  wanted.largest = std::max(wanted.largest, need.count);
  wanted.sum = std::min(capped_product(wanted.sum + capped_product(need.count, tasks), 1),
                        need.limit.value_or(std::numeric_limits<std::int64_t>::max()));
  wanted.fewest_cores = std::min(wanted.fewest_cores, step.needs.cores);
}

Node WantedResources::offered_by(Node node) const {
  if (!node.supplies) return node;
  Supplies& supplies = *node.supplies;
  if (gpu_types_.size() == 1)
    node.capacity.gpus = static_cast<int>(supply_on(node, *gpu_types_.begin()).value_or(0));
  // A job that does not name the type could get any of a node's.
  std::erase_if(supplies, [&](const auto& entry) {
    return gpu_types_.size() > 1 && entry.first.starts_with(kGpuTypePrefix) &&
           entry.second.count < node.capacity.gpus;
  });
  for (const auto& [name, wanted] : wanted_) {
    if (wanted.is_licence) {
      const Licence& licence = *find_licence(name);
      // To ask for more than is free would make the job wait.
      supplies[name] = {std::min(std::max(licence.free, wanted.largest), licence.total), true};
    }
    if (wanted.given && supplies.contains(name))
      supplies[name].count = std::min(supplies[name].count, *wanted.given);
  }
  return node;
}

std::string WantedResources::lacking_on(const Node& node) const {
  for (const auto& [name, wanted] : wanted_) {
    if (!wanted.is_licence && supply_on(node, name).value_or(wanted.largest) < wanted.largest)
      return fmt::format("{}:{}", name, wanted.largest);
  }
  return {};
}

std::string WantedResources::advice() const {
  std::vector<std::string> on_each;
  for (const auto& [name, wanted] : wanted_) {
    if (!wanted.is_licence) on_each.push_back(fmt::format("{}:{}", name, wanted.largest));
  }
  if (on_each.empty()) return {};
  return fmt::format("every node of one job must have {}; with --dag-mode=jobs, each task asks for its own",
                     fmt::join(on_each, ", "));
}

std::int64_t WantedResources::amount_of(const std::string& name, const Wanted& wanted,
                                        const Platform& nodes) {
  std::int64_t most = wanted.sum;
  std::int64_t at_once = 0;
  for (const Node& node : nodes.nodes) {
    const int fitting = node.capacity.cores / wanted.fewest_cores;
    at_once = wanted.is_licence ? at_once + fitting : std::max<std::int64_t>(at_once, fitting);
    most = std::min(most, supply_on(node, name).value_or(wanted.largest));
  }
  return std::max(std::min(most, capped_product(wanted.largest, at_once)), wanted.largest);
}

void WantedResources::add_to_flags(const Platform& nodes, std::vector<std::string>& flags) const {
  constexpr std::string_view kGpuFlag = "--gres=gpu:";
  std::vector<std::string> gres;
  std::vector<std::string> licences;
  const auto gpus =
      std::ranges::find_if(flags, [&](const std::string& flag) { return flag.starts_with(kGpuFlag); });
  if (gpus != flags.end()) {
    gres.push_back(fmt::format("{}:{}", gpu_types_.size() == 1 ? *gpu_types_.begin() : "gpu",
                               gpus->substr(kGpuFlag.size())));
    flags.erase(gpus);
  }
  for (const auto& [name, wanted] : wanted_) {
    if (!wanted.given)
      (wanted.is_licence ? licences : gres)
          .push_back(fmt::format("{}:{}", name, amount_of(name, wanted, nodes)));
  }
  if (!gres.empty()) flags.push_back(fmt::format("--gres={}", fmt::join(gres, ",")));
  if (!licences.empty()) flags.push_back(fmt::format("--licenses={}", fmt::join(licences, ",")));
}

}  // namespace weft::slurm
