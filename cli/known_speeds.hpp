#pragma once

#include <cstdint>
#include <string>

#include "weft/model/platform.hpp"

// Slurm's node records have no speeds or links. These add them without running anything.
namespace weft::cli {

/// From earlier probes. Gives a caveat for the user if some nodes were never measured.
std::string recall_speeds(const std::string& cluster, Platform& recorded);

enum class MissingNodes : std::uint8_t { refuse, leave_out };

/// From a platform file, in the records' order. A node has no more cores or memory than either says.
Platform as_stated(const Platform& recorded, const Platform& stated, MissingNodes missing);

}  // namespace weft::cli
