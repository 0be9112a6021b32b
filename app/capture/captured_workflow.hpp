#pragma once

#include "base/os/files.hpp"
#include "runtime/capture/capture_log.hpp"

namespace weft::app {

/// The jobs that a run has captured, as the text of a workflow and the batch scripts that it names.
struct CapturedWorkflow {
  /// The workflow is to be saved in `folder`, and its scripts in `scripts` below that. Throws an InputError
  /// for what a workflow cannot express.
  static CapturedWorkflow of(const capture::CaptureLog& log, const std::string& name, const os::Path& folder,
                             const os::Path& scripts);

  std::string text;
  /// The paths start from the workflow's folder.
  std::map<os::Path, std::string> scripts;
};

}  // namespace weft::app
