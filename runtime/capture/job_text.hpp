// What users are told of a captured job.
#pragma once

#include "runtime/capture/capture_log.hpp"

namespace weft::capture {

/// Gives shell text that does what the job does: its file and arguments, or else the text that was submitted.
std::string command_of(const CaptureLog& log, const CapturedJobs::Group& group);

/// Says why a job that was never started could not be. The jobs' tasks have `driver` in their names.
std::string why_never_started(const CapturedJobs& jobs, std::size_t place, const std::string& driver);

}  // namespace weft::capture
