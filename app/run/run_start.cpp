#include "app/run/run_start.hpp"

#include "app/run/finished_run.hpp"

namespace weft::app {

namespace {

std::unique_ptr<LockedRun> lock_earlier_run(const WorkflowFile& file, const RunConfig& config,
                                            const RunStart::Context& context, Observer& observer) {
  const bool continues = config.resumes() || context.purpose == PreparedWorkflow::Purpose::coordination;
  if (const auto folder = continues ? run_to_resume(file, config, !context.dependency.empty()) : std::nullopt)
    return std::make_unique<LockedRun>(*folder, config, context.has_remote_agents, observer);
  if (!config.run_dir.empty()) RunFolder(config.run_dir).require_unused();
  return nullptr;
}

}  // namespace

RunStart::RunStart(WorkflowFile file, const RunConfig& config, const Context& context, Observer& observer)
    : config_(&config),
      observer_(&observer),
      has_remote_agents_(context.has_remote_agents),
      run_(lock_earlier_run(file, config, context, observer)),
      work_(std::move(file), config, run_.get(), context.purpose, observer),
      has_nothing_to_do_(work_.left().tasks.empty() && context.dependency.empty()),
      allowance_{run_ ? run_->folder().path() : os::Path(), context.dependency} {
  work_.require_safe(run_ ? run_->folder().path() : config.run_dir);
  if (has_nothing_to_do_) return;
  writes_ = work_.writes();
  LiveRuns(work_.project()).require_no_other_writer(writes_, allowance_);
}

void RunStart::close_earlier_run() {
  if (run_) close_if_unfinished(*run_, work_);
}

RunFolder RunStart::enter(std::optional<Seconds> predicted_makespan) {
  const LiveRuns live(work_.project());
  const os::Fd lock = live.lock();
  live.require_no_other_writer(writes_, allowance_);
  if (run_) run_->renew(work_.file(), work_.round(), predicted_makespan);
  RunFolder folder =
      run_ ? run_->folder() : create_run(work_.file(), *config_, work_.round(), predicted_makespan);
  // A run that is neither queued nor locked would pass for a dead one.
  if (!run_ && !predicted_makespan)
    run_ = std::make_unique<LockedRun>(folder, *config_, has_remote_agents_, *observer_);
  live.add(folder, writes_);
  return folder;
}

}  // namespace weft::app
