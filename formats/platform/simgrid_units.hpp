#pragma once

#include <string_view>

#include "weft/base/units.hpp"

// Quantities as SimGrid's platforms write them. Each throws an InputError for any other text.
namespace weft::formats::simgrid {

/// Reads `1Gf`, `2.5E9f` or `3gigaflops`. A bare number is in flop/s.
double parse_flops(std::string_view text);
/// Reads `125MBps` or `1Gibps`. A bare number is in bytes a second.
Bandwidth parse_rate(std::string_view text);
/// Reads `50us`. A bare number is in seconds.
Seconds parse_time(std::string_view text);

}  // namespace weft::formats::simgrid
