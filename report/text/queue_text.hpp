#pragma once

#include <string>
#include <vector>

#include "weft/status/run_status.hpp"

namespace weft::report {

/// Says why the run's jobs wait in the queue, and when they may start. Tasks' jobs that wait for the same
/// reason share a line. No line ends in a newline.
std::vector<std::string> waiting_lines(const RunStatus& status);

}  // namespace weft::report
