// The values of sbatch's --array and --export. Each reader throws an InputError.
#pragma once

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// Reads indices such as `1-9:2,20%4`.
void read_array(const std::string& text, BatchSettings& settings);
/// Reads `[ALL,]NAME[=value],...`, NONE or NIL, and gives the values. A value with a comma is in quotes.
Variables read_export(const std::string& text, BatchSettings& settings);

/// What Slurm tells every member of an array about the whole. Empty if there is none.
Variables array_variables(const BatchSettings& settings);
Variables array_variables(std::int64_t count, std::int64_t first, std::int64_t second, std::int64_t last);

}  // namespace weft::formats
