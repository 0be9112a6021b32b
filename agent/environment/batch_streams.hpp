#pragma once

#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Opens the files that a batch script names for its input, output and errors.
class BatchStreams {
 public:
  /// Opens them in the task's folder, and puts them in `options`. Throws a std::system_error.
  BatchStreams(const wire::StartTask& task, const std::string& node, os::SpawnOptions& options);

  /// This is empty if the errors go to the run's log.
  const os::Path& errors_path() const { return errors_path_; }
  /// This text tells a reader of the run's log where the rest of the output is.
  const std::string& notice() const { return notice_; }

 private:
  os::Fd input_;
  os::Fd output_;
  os::Fd errors_;
  os::Path errors_path_;
  std::string notice_;
};

/// Returns variables with the id of the task's array, and the paths of the streams that its command opens
/// itself.
std::vector<std::string> batch_variables_for(const wire::StartTask& task, const std::string& node);

}  // namespace weft::agent
