#pragma once

#include "app/config/weft_arguments.hpp"
#include "app/run/run_result.hpp"

namespace weft::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kRunFailed = 1;
inline constexpr int kBadInput = app::kBadInputStatus;

/// A job that has handed its run on exits with success, so that Slurm does not call it failed.
inline int exit_status_of(const app::RunResult& result) {
  return result.ending == app::RunResult::Ending::failed ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
