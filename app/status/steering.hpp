#pragma once

#include "runtime/store/run_folder.hpp"

namespace weft::app {

// These ask a live run's coordinator, and give its answer. They throw an InputError if it refuses, or if the
// run is not going or is not this user's.

std::string retry_task(const RunFolder& run, const std::string& name);
std::string cancel_task(const RunFolder& run, const std::string& name);

}  // namespace weft::app
