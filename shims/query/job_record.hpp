#pragma once

#include "shims/query/job_row.hpp"

namespace weft::shims {

/// Gives what `scontrol show job` prints.
std::string record_of(const JobRow& row, bool is_one_line);

}  // namespace weft::shims
