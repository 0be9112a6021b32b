#include "app/status/steering.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "runtime/lock/request_folder.hpp"
#include "runtime/lock/run_lock.hpp"
#include "runtime/results/selection.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

namespace {

RunStatus require_live_and_own(const RunFolder& run, const std::string& name) {
  struct stat facts{};
  if (stat(run.journal().c_str(), &facts) != 0 || facts.st_uid != getuid())
    throw InputError(fmt::format("the run in {} is not yours", run.display_name()));
  RunStatus status = current_status(run);
  if (has_ended(status.state))
    throw InputError(fmt::format(
        "the run has ended; to run {0} again, start the workflow with --resume, or with --only {0}", name));
  if (!RequestFolder(run.requests()).is_open()) throw InputError("the run is not running tasks yet");
  return status;
}

std::string ask(const RunFolder& run, const RunRequest& request) {
  const auto answer =
      RequestFolder(run.requests()).ask(request, [&] { return RunLock::is_held(run.locks()); });
  if (!answer) throw InputError("the run did not answer; weft status shows whether it is still going");
  if (answer->is_refusal) throw InputError(answer->text);
  return answer->text;
}

}  // namespace

std::string retry_task(const RunFolder& run, const std::string& name) {
  const Workflow workflow = workflow_of(run, require_live_and_own(run, name));
  for (const TaskId task : workflow.tasks.ids()) {
    const auto& batch = workflow.step_of(task).batch;
    if (batch && !batch->path.empty() && names_task(name, workflow.tasks[task].name) &&
        os::read_file(batch->path) != *batch->text)
      throw InputError(
          fmt::format("{} has been edited, but this run keeps it as it was; resume the run once it has ended",
                      batch->path));
  }
  return ask(run, {"retry", name});
}

std::string cancel_task(const RunFolder& run, const std::string& name) {
  require_live_and_own(run, name);
  return ask(run, {"cancel", name});
}

}  // namespace weft::app
