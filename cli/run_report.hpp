#pragma once

#include "weft/model/run_status.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

std::string page_of(const RunFolder& run, const RunStatus& status);
/// In the run's folder. A run stands even if that fails.
void leave_report(const RunFolder& run, const RunStatus& status);

}  // namespace weft::cli
