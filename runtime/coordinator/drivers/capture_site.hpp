#pragma once

#include <functional>

#include "planner/model/job_kinds.hpp"
#include "runtime/capture/file_watch.hpp"

namespace weft {

/// What drivers need from around the coordinator.
struct CaptureSite {
  /// It holds what earlier coordinators of the run have captured.
  capture::CaptureLog* log = nullptr;
  /// Adds to the log's file. The first call also makes `commands_folder`.
  std::function<void(std::string_view)> append;
  /// It has weft's sbatch, squeue and so on.
  os::Path commands_folder;
  os::Path workflow_folder;
  const capture::FileWatch* files = nullptr;
  std::uint64_t round = 0;
  /// Whether a job that completed in an earlier round may count as done.
  bool resumes = false;
  /// It is null unless the run is elastic.
  const JobKinds* further_jobs = nullptr;

  /// Fills in the site's defaults, and throws an InputError for what the run cannot honour.
  std::function<void(capture::Submission&)> adapt;
  /// Asks Slurm about one of its own jobs.
  std::function<capture::State(const std::string&)> state_of_job;
};

}  // namespace weft
