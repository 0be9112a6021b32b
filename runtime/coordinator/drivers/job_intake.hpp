#pragma once

#include "runtime/capture/repeated_jobs.hpp"
#include "runtime/coordinator/drivers/driver_run.hpp"

namespace weft {

/// Checks what one driver's script and jobs submit, and gives each job its id.
class JobIntake {
 public:
  /// `admit` refuses a step that the run's nodes cannot run.
  JobIntake(RunContext& run, const CaptureSite& site, DriverRun& driver, Admit admit);

  void submit_script();
  /// Gives the job's id, or throws an InputError with the reason.
  capture::JobId submit(const capture::Call& call);
  /// Call this before a job that has submitted others starts again.
  void note_files();
  /// Throws an InputError if the run cannot run such jobs.
  const Step& step_for(const capture::Kind& kind);

 private:
  const Step& driver_step() const { return run_->workflow.whole().step_of(driver_->driver().index); }
  capture::JobId add(capture::Submitted record);

  RunContext* run_;
  const CaptureSite* site_;
  DriverRun* driver_;
  Admit admit_;
  capture::RepeatedJobs repeated_;
  std::unordered_map<std::size_t, Step> steps_;
};

}  // namespace weft
