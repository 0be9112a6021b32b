#pragma once

#include <future>

#include "agent/environment/task_environment.hpp"
#include "agent/task/report_builder.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::agent {

/// Tells whether an attempt's inputs can be read on this node yet.
class InputWait {
 public:
  /// Starts to copy the inputs that an earlier job saved. The order and the environment must outlive it.
  InputWait(const wire::StartTask& order, const TaskEnvironment& environment);

  /// If the saved inputs cannot be copied, it ends the attempt in the report.
  bool must_wait(ReportBuilder& report);

 private:
  const wire::StartTask* order_;
  const TaskEnvironment* environment_;
  /// This gives what went wrong, if anything.
  std::future<std::string> restoring_;
  os::Stopwatch age_;
};

}  // namespace weft::agent
