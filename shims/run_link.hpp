// The calls that a command makes to its run, through the agent on its node.
#pragma once

#include <functional>

#include "runtime/capture/job_name.hpp"

namespace weft::shims {

/// If a program has cleared the variables that lead to the run, this sets them again from the mark that the
/// agent has put on the PATH.
void restore_variables();

/// Sends the call to the run, and waits for its answer. Meanwhile it calls `while_waiting` ten times a
/// second.
capture::Answer ask_run(capture::Call call, const std::function<void()>& while_waiting = {});

/// Waits until the job or array has ended, and gives its members.
capture::Answer wait_for_job(capture::JobId id, const std::function<void()>& while_waiting = {});
/// Gives the run's refusal, which is empty if there is none.
std::string change_job(capture::Call::Change::What what, const capture::JobName& job,
                       const std::string& dependency = {});

/// The jobs that a command line names, parted by who has them.
struct NamedJobs {
  /// Reads `12`, `12_3`, `12_[1-3]` and `12.batch`, with commas between them.
  void add(const std::string& list);
  bool empty() const { return captured.empty() && real.empty(); }

  std::vector<capture::JobName> captured;
  std::vector<std::string> real;
};

}  // namespace weft::shims
