#pragma once

#include <string>

#include "messages.pb.h"
#include "weft/os/process.hpp"

namespace weft {

/// What tasks find around them on this node: folders, variables and a shell.
class TaskSetting {
 public:
  TaskSetting(std::string node, os::Path workflow_folder, os::Path local_folder);

  const os::Path& local_folder() const { return local_folder_; }
  int no_input() const { return no_input_.get(); }
  /// A path as a workflow writes it.
  os::Path resolve(const std::string& path) const;
  os::Arguments command_for(const wire::StartTask& task) const;
  /// The submitter's, then the task's own, then weft's.
  std::vector<std::string> environment_for(const wire::StartTask& task, const os::Path& folder) const;

 private:
  std::string node_;
  os::Path workflow_folder_;
  os::Path local_folder_;
  std::string bash_;
  std::vector<std::string> inherited_;
  os::Fd no_input_;
};

}  // namespace weft
