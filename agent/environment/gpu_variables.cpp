#include "agent/environment/gpu_variables.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/text.hpp"

namespace weft::agent {
namespace {

constexpr const char* kCuda = "CUDA_VISIBLE_DEVICES";
constexpr const char* kRocr = "ROCR_VISIBLE_DEVICES";
constexpr const char* kHip = "HIP_VISIBLE_DEVICES";
constexpr const char* kOpenCl = "GPU_DEVICE_ORDINAL";
constexpr const char* kIntel = "ZE_AFFINITY_MASK";

bool is_there(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// Unless gres.conf says whose GPUs they are, Slurm sets every vendor's variable.
bool are_gpus_of_amd() {
  return (os::variable(kRocr) && !os::variable(kCuda)) ||
         (is_there("/dev/kfd") && !is_there("/dev/nvidiactl"));
}

std::vector<std::string> names_given_by_slurm() {
  for (const char* name : {kCuda, kRocr, kIntel, kOpenCl}) {
    if (const auto names = os::variable(name)) return split(*names, ',');
  }
  return {};
}

}  // namespace

GpuVariables::GpuVariables(const std::string& tools_folder) : is_in_step_(!tools_folder.empty()) {
  if (!is_in_step_) {
    naming_ = {kHip, kOpenCl, kIntel};
    std::erase_if(naming_, [](const std::string& name) { return !os::variable(name); });
    naming_.emplace_back(kCuda);
    return;
  }
  step_indices_ = split(os::variable("SLURM_STEP_GPUS").value_or(""), ',');
  step_names_ = names_given_by_slurm();
  // HIP reads CUDA's variable only if its own is not set, so these values are right for either vendor.
  const bool may_be_amd = os::variable(kRocr) || step_names_.empty();
  if (may_be_amd) {
    naming_.emplace_back(kRocr);
    counting_.emplace_back(kHip);
  }
  (may_be_amd && are_gpus_of_amd() ? counting_ : naming_).emplace_back(kCuda);
  if (os::variable(kOpenCl)) (may_be_amd ? counting_ : naming_).emplace_back(kOpenCl);
  if (os::variable(kIntel)) naming_.emplace_back(kIntel);

  const bool is_confined = is_there(tools_folder + "/../confines-gpus");
  for (std::size_t place = step_names_.size(); place < step_indices_.size(); ++place)
    step_names_.push_back(is_confined ? std::to_string(place) : step_indices_[place]);
}

std::string GpuVariables::names_of(const wire::StartTask::Share& share) const {
  std::vector<std::string> names;
  for (const std::string& index : share.gpus()) {
    const auto found = std::ranges::find(step_indices_, index);
    names.push_back(found == step_indices_.end() ? index : step_names_[found - step_indices_.begin()]);
  }
  return fmt::to_string(fmt::join(names, ","));
}

std::vector<std::string> GpuVariables::for_task(const wire::StartTask& task) const {
  if (!task.limits_gpus() || task.shares().empty()) {
    if (step_indices_.empty()) return {};
    return {fmt::format("SLURM_JOB_GPUS={}", fmt::join(step_indices_, ","))};
  }
  const wire::StartTask::Share& own = task.shares(0);
  std::vector<std::string> variables;
  const auto set = [&](const std::vector<std::string>& names, const std::string& list) {
    // Only CUDA is sure to take an empty list for none.
    for (const std::string& name : names)
      variables.push_back(fmt::format("{}={}", name, list.empty() && name != kCuda ? "-1" : list));
  };
  set(naming_, names_of(own));
  set(counting_, fmt::to_string(fmt::join(std::views::iota(0, own.gpus_size()), ",")));
  if (is_in_step_) variables.push_back(fmt::format("SLURM_JOB_GPUS={}", fmt::join(own.gpus(), ",")));
  if (os::variable("SLURM_JOB_ID"))
    variables.push_back(fmt::format("SLURM_GPUS_ON_NODE={}", own.gpus_size()));
  std::string& by_node = variables.emplace_back("WEFT_GPUS=");
  for (const wire::StartTask::Share& share : task.shares())
    by_node += fmt::format("{}={} ", share.node(), fmt::join(share.gpus(), ","));
  by_node.pop_back();
  return variables;
}

}  // namespace weft::agent
