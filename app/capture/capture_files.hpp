#pragma once

#include <optional>

#include "app/run/locked_run.hpp"
#include "runtime/capture/capture_log.hpp"
#include "runtime/journal/appended_file.hpp"

namespace weft::app {

/// The log of captured jobs and the folder of weft's Slurm commands. A run gets them when its first driver
/// starts.
class CaptureFiles {
 public:
  /// The run and the log must outlive it.
  CaptureFiles(LockedRun& run, const capture::CaptureLog& log, os::Path weft_program)
      : run_(&run), log_(&log), weft_program_(std::move(weft_program)) {}

  void append(std::string_view entries);

 private:
  void make_commands() const;

  LockedRun* run_;
  const capture::CaptureLog* log_;
  os::Path weft_program_;
  std::optional<journal::AppendedFile> file_;
};

}  // namespace weft::app
