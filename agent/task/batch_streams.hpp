#pragma once

#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft {

/// The files that a batch script names for its input, output and errors.
class BatchStreams {
 public:
  /// Opens them in the task's folder, and puts them in `options`. Throws a std::system_error.
  BatchStreams(const wire::StartTask& task, const std::string& node, os::SpawnOptions& options);

  /// Empty if they go to the run's log.
  const os::Path& errors_path() const { return errors_path_; }
  /// For the run's log: where the rest is.
  const std::string& notice() const { return notice_; }

 private:
  os::Fd input_;
  os::Fd output_;
  os::Fd errors_;
  os::Path errors_path_;
  std::string notice_;
};

/// Empty if it cannot be read.
std::string last_bytes_of(const os::Path& file, std::size_t count);

/// The id of its array, and the paths of the streams that its command opens itself.
std::vector<std::string> batch_variables_for(const wire::StartTask& task, const std::string& node);

}  // namespace weft
