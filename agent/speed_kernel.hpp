#pragma once

namespace weft {

/// The speed of one core while `threads` are busy. It is timed by the wall clock, so that a CPU quota or a
/// noisy neighbour counts as it will for tasks.
double measure_speed(int threads);

}  // namespace weft
