#pragma once

#include <string>

#include "weft/model/workflow/checkpoint.hpp"

namespace weft::formats {

// These throw an InputError.

/// Reads a signal's number, or its name with or without SIG.
int parse_signal(const std::string& text);
/// Reads the value of sbatch's --signal, which is `[R][B]:SIGNAL[@seconds]`.
Checkpoint parse_time_warning(const std::string& text);

}  // namespace weft::formats
