#pragma once

#include <string>
#include <vector>

#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Makes the variables by which the vendors' runtimes find a task's GPUs, each as NAME=value.
///
/// Orders name a GPU by its index on the node. A step that Slurm confines to some of the node's devices
/// counts them from 0 instead, so each index is replaced by the name that Slurm gave this step for it.
class GpuVariables {
 public:
  /// `tools_folder` is empty outside a Slurm step. Orders then name GPUs as CUDA_VISIBLE_DEVICES does.
  explicit GpuVariables(const std::string& tools_folder);

  std::vector<std::string> for_task(const wire::StartTask& task) const;

 private:
  std::string names_of(const wire::StartTask::Share& share) const;

  /// These two are in the same order.
  std::vector<std::string> step_indices_;
  std::vector<std::string> step_names_;
  /// The variables that list a task's GPUs by those names.
  std::vector<std::string> naming_;
  /// ROCm applies these to what ROCR_VISIBLE_DEVICES leaves, so they count a task's GPUs from 0.
  std::vector<std::string> counting_;
  bool is_in_step_;
};

}  // namespace weft::agent
