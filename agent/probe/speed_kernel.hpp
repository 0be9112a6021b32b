#pragma once

namespace weft {

struct MeasuredSpeed {
  double speed = 0;
  /// The processor time that each thread got in a second.
  double cpu_share = 0;
};

/// The speed of one core while `threads` are busy. It is timed by the wall clock, so that a CPU quota or a
/// noisy neighbour counts as it will for tasks.
MeasuredSpeed measure_speed(int threads, bool quick);

/// Keeps `threads` busy for what takes `seconds` at speed 1, less the processor time that this process has
/// had.
void compute_for(double seconds, int threads);

}  // namespace weft
