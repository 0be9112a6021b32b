#pragma once

#include <string>

#include "agent/agent.hpp"
#include "agent/task/saved_files.hpp"
#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft {

/// What tasks find around them on this node: folders, variables and a shell.
class TaskSetting {
 public:
  TaskSetting(Grant grant, const wire::RunPlaces& run, os::Path local_folder);

  const std::string& node() const { return grant_.node; }
  SavedFiles saved_files() const { return {local_folder_, saved_folder_}; }

  const os::Path& local_folder() const { return local_folder_; }
  bool is_job_of_its_own() const { return grant_.is_job_of_one_task; }
  int no_input() const { return no_input_.get(); }
  /// A path as a workflow writes it.
  os::Path resolve(const std::string& path) const;
  os::Arguments command_for(const wire::StartTask& task) const;
  /// The submitter's, then the task's own, then weft's, and over all those the `overrides`.
  std::vector<std::string> environment_for(const wire::StartTask& task, const os::Path& folder,
                                           const std::vector<std::string>& overrides) const;

 private:
  Grant grant_;
  os::Path workflow_folder_;
  os::Path local_folder_;
  os::Path saved_folder_;
  /// Empty unless the agent is part of a Slurm step.
  std::string tools_folder_;
  std::string script_tools_folder_;
  std::string program_;
  std::string bash_;
  std::vector<std::string> inherited_;
  os::Fd no_input_;
};

}  // namespace weft
