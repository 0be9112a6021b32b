#pragma once

#include "app/capture/capture_files.hpp"
#include "app/capture/job_policy.hpp"
#include "app/run/prepared_workflow.hpp"
#include "app/sites/site.hpp"
#include "runtime/coordinator/drivers/capture_site.hpp"

namespace weft::app {

/// Gives a run's drivers what they need from around its coordinator.
class RunCapture {
 public:
  /// It looks at the pipelines' files, so make it before the agents start. The run, the work and the observer
  /// must outlive it.
  RunCapture(LockedRun& run, PreparedWorkflow& work, os::Path weft_program, Observer& observer);
  RunCapture(const RunCapture&) = delete;
  RunCapture& operator=(const RunCapture&) = delete;
  ~RunCapture() = default;

  /// The site must have started.
  const CaptureSite& for_drivers_at(const Site& site);
  /// Notes how the jobs' files are, for a resume. Call this once the tasks have stopped.
  void on_stopped(Seconds time_left);

 private:
  LockedRun* run_;
  CaptureFiles files_;
  Observer* observer_;
  std::optional<JobPolicy> policy_;
  capture::FileWatch watch_;
  CaptureSite for_drivers_;
};

}  // namespace weft::app
