#pragma once

#include "runtime/store/run_folder.hpp"
#include "weft/status/run_status.hpp"

namespace weft::cli {

std::string page_of(const RunFolder& run, const RunStatus& status);
/// In the run's folder. A run stands even if that fails.
void leave_report(const RunFolder& run, const RunStatus& status);

}  // namespace weft::cli
