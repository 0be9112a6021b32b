#include "app/capture/run_capture.hpp"

#include "base/os/state_folder.hpp"

namespace weft::app {
namespace {

capture::Scope scope_of(const RunFolder& run, PreparedWorkflow& work) {
  std::vector<os::Path> own = run.own_paths();
  own.insert(own.end(),
             {run.report(), work.file().folder() / kRunsFolder, work.project().store(), state_folder()});
  capture::Scope scope{std::filesystem::weakly_canonical(work.file().folder())};
  for (const os::Path& path : own) {
    std::error_code unreadable;
    scope.skipped.insert(std::filesystem::weakly_canonical(path, unreadable));
  }
  return scope;
}

}  // namespace

RunCapture::RunCapture(LockedRun& run, PreparedWorkflow& work, os::Path weft_program, Observer& observer)
    : run_(&run),
      files_(run, work.captured(), std::move(weft_program)),
      observer_(&observer),
      watch_(work.captured(), scope_of(run.folder(), work), run.folder().captured_files(), work.round()),
      for_drivers_{.log = &work.captured(),
                   .append = [this](std::string_view entries) { files_.append(entries); },
                   .commands_folder = run.folder().commands(),
                   .workflow_folder = work.file().folder(),
                   .files = &watch_,
                   .round = work.round(),
                   .resumes = work.resumes_jobs(),
                   .state_of_job = state_of_slurm_job} {
  // The agents that it takes over cannot wait, and their jobs are still writing.
  if (run.takes_agents_over() || (!work.whole().has_driver() && work.captured().drivers().empty())) return;
  run.confirm();
  if (const std::string cause = watch_.look_at_start(); !cause.empty() && work.resumes_jobs())
    observer.on_notice("some jobs that had completed cannot be reused, as " + cause);
}

const CaptureSite& RunCapture::for_drivers_at(const Site& site) {
  JobPolicy* const policy = &policy_.emplace(site.platform(), !site.job_id().empty(), *observer_);
  for_drivers_.further_jobs = site.further_jobs();
  for_drivers_.adapt = [policy](capture::Submission& job) { policy->adapt(job); };
  return for_drivers_;
}

void RunCapture::on_stopped(Seconds time_left) {
  if (for_drivers_.log->drivers().empty()) return;
  run_->confirm();
  watch_.look_at_stop(time_left);
}

}  // namespace weft::app
