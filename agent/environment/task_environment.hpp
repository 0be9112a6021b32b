#pragma once

#include <string>

#include "agent/agent.hpp"
#include "agent/environment/gpu_variables.hpp"
#include "agent/transfer/saved_files.hpp"
#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Provides what tasks find around them on this node: folders, variables and a shell.
class TaskEnvironment {
 public:
  TaskEnvironment(Grant grant, const wire::RunPlaces& run, os::Path local_folder);

  const std::string& node() const { return grant_.node; }
  const std::string& log_name() const { return grant_.log_name(); }
  SavedFiles saved_files() const { return {local_folder_, saved_folder_}; }

  const os::Path& local_folder() const { return local_folder_; }
  /// The commands of drivers and their jobs reach the agent here.
  os::Path calls_socket() const { return local_folder_ / ".calls"; }
  bool is_job_of_its_own() const { return grant_.is_job_of_one_task; }
  int no_input() const { return no_input_.get(); }
  /// Returns the real path for one as a workflow writes it.
  os::Path resolve(const std::string& path) const;
  os::Arguments command_for(const wire::StartTask& task) const;
  /// Of two variables with one name, the later source wins: the submitter, the task, weft, and the
  /// `overrides`.
  std::vector<std::string> variables_for(const wire::StartTask& task, const os::Path& folder,
                                         const std::vector<std::string>& overrides) const;

 private:
  Grant grant_;
  os::Path workflow_folder_;
  os::Path local_folder_;
  os::Path saved_folder_;
  /// This is empty unless the agent is part of a Slurm step.
  std::string tools_folder_;
  std::string script_tools_folder_;
  std::string program_;
  std::string bash_;
  std::vector<std::string> inherited_;
  GpuVariables gpu_variables_;
  os::Fd no_input_;
};

/// Gives those of the run's parameters that the task names and does not set itself, as NAME=value. A resume
/// knows of just these, so the task must not see any other.
std::vector<std::string> parameters_for(const wire::StartTask& task, const std::vector<std::string>& named);

}  // namespace weft::agent
