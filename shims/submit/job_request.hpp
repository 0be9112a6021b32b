#pragma once

#include "formats/batch/directives.hpp"
#include "runtime/capture/job_name.hpp"

namespace weft::shims {

/// Makes a job of its options. The caller adds its text and its arguments, and `name` is for a job that has
/// none. Throws an InputError for what weft cannot honour.
capture::Submission job_with(const formats::Directives& options, const std::string& name);

/// Gives the job's id. Throws an InputError that starts with `if_refused`.
capture::JobId submit(capture::Submission job, const std::string& if_refused);

}  // namespace weft::shims
