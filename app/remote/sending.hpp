#pragma once

#include "app/config/weft_arguments.hpp"
#include "app/remote/remote_run.hpp"

namespace weft::app {

struct SentWorkflow {
  client::Progress job;
  /// These files on this machine will be replaced by the run's results.
  std::vector<std::string> old_outputs;
};

/// Submits a workflow on a cluster that this machine reaches by SSH. It sends the workflow's whole folder,
/// unless `paths_to_send` names some of it.
SentWorkflow send_workflow(SubmittedWorkflow submitted, const HostConfig& host,
                           const std::vector<std::string>& paths_to_send);

}  // namespace weft::app
