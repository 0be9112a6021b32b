#include "app/remote/received_job.hpp"

#include <thread>

#include <unistd.h>

#include "app/config/weft_arguments.hpp"
#include "app/status/run_lookup.hpp"
#include "app/submit/submission.hpp"
#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {
namespace {

/// A path such as ../data would be neither sent nor fetched.
void require_files_inside(const os::Path& work, const std::string& name) {
  Workflow workflow;
  try {
    workflow = read_workflow(work / name);
  } catch (const InputError&) {
    return;  // weft submit will say why
  }
  for (const File& file : workflow.files) {
    const os::Path beside = os::Path(file.path).lexically_relative(work.parent_path());
    if (client::stays_inside(beside) && *beside.begin() != work.filename())
      throw FileError(name, file.line,
                      "'../" + beside.native() +
                          "' lies outside the workflow's folder, which alone travels; move it inside, or "
                          "give its absolute path on the cluster");
  }
}

}  // namespace

std::unique_ptr<RunLock> ReceivedJob::lock() const {
  // The server of a connection that was cut may still be submitting it.
  for (const os::Stopwatch waited; waited.elapsed() < std::chrono::minutes(2);) {
    try {
      return std::make_unique<RunLock>(folder_ / "claims", RunLock::Settings{});
    } catch (const RunInUse&) {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }
  throw client::Interruption("an earlier try to submit it is still waiting for Slurm");
}

client::Receipt ReceivedJob::resolve_round(int round, const std::string& remarks) const {
  if (os::exists_after_refresh(receipt(round))) {
    const std::string text = os::read_file(receipt(round));
    return {true, text.substr(0, text.find('\n')), text.substr(text.find('\n') + 1)};
  }
  if (!os::exists_after_refresh(intent(round))) return {};
  if (run().holds_run()) confirm_submission(run());
  if (!run().holds_run()) {
    // It may have been cut short before it had a journal.
    os::remove_tree(run().path());
    return {};
  }
  const RunStatus status = current_status(run());
  // The intent holds how many coordinators the run had had.
  if (has_ended(status.state) && status.epoch <= std::stoi(os::read_file(intent(round)))) return {};
  os::replace_file(receipt(round), status.job_id + "\n" + remarks);
  return {true, status.job_id, remarks};
}

client::Receipt ReceivedJob::receipt_for(int round) const {
  if (!os::exists_after_refresh(folder_ / "claims")) return {};
  const auto held = lock();
  return resolve_round(round, {});
}

client::Receipt ReceivedJob::submit(const client::Submit& order) const {
  const auto held = lock();
  if (client::Receipt earlier = resolve_round(order.round, {}); earlier.is_submitted) return earlier;
  require_files_inside(std::filesystem::absolute(work()).lexically_normal(), order.workflow);
  os::Arguments command{os::this_program(), "submit", "--run-dir", run().path()};
  if (run().holds_run()) command.emplace_back("--resume");
  command.insert(command.end(), order.flags.begin(), order.flags.end());
  command.insert(command.end(),
                 {(order.workflow.starts_with('-') ? "./" : "") + order.workflow, "--", "--parsable"});
  command.insert(command.end(), order.sbatch_flags.begin(), order.sbatch_flags.end());

  const int epoch = run().holds_run() ? journalled_status(run()).epoch : 0;
  os::replace_file(intent(order.round), std::to_string(epoch));
  // If this process is killed, its child keeps the next one waiting.
  const os::Fd shared = RunLock::share(held->path());
  const os::Fd output = os::memory_file();
  const os::Fd errors = os::memory_file();
  const int code = os::wait_for(os::spawn(command, {.folder = work(),
                                                    .input = shared.get(),
                                                    .output = output.get(),
                                                    .errors = errors.get()}))
                       .code;
  const std::string remarks = os::read_from_start(errors, "the errors of weft submit");
  if (code == 0) {
    const std::string printed = os::read_from_start(output, "the output of sbatch");
    os::replace_file(receipt(order.round), printed.substr(0, printed.find_first_of(";\n")) + "\n" + remarks);
  }
  if (code == kBadInputStatus) std::filesystem::remove(intent(order.round));
  // sbatch can time out on a job that Slurm has taken.
  client::Receipt resolved = resolve_round(order.round, remarks);
  if (!resolved.is_submitted) client::throw_complaint(remarks);
  return resolved;
}

void ReceivedJob::remove() const {
  if (!std::filesystem::exists(work())) return;
  {
    const auto held = lock();
    if (run().holds_run() && !has_ended(current_status(run()).state))
      throw InputError("the run is still going, so it was not removed; wait for it, or cancel it");
  }
  os::remove_tree(folder_);
}

}  // namespace weft::app
