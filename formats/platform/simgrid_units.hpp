#pragma once

#include <string_view>

#include "weft/base/units.hpp"

// Quantities as SimGrid's platforms write them. Each throws an InputError for any other text.
namespace weft::simgrid {

/// `1Gf`, `2.5E9f`, `3gigaflops`; flop/s if bare.
double parse_flops(std::string_view text);
/// `125MBps`, `1Gibps`; bytes a second if bare.
Bandwidth parse_rate(std::string_view text);
/// `50us`; seconds if bare.
Seconds parse_time(std::string_view text);

}  // namespace weft::simgrid
