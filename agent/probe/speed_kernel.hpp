#pragma once

namespace weft::agent {

struct MeasuredSpeed {
  double speed = 0;
  /// Each thread got this much processor time in a second.
  double cpu_share = 0;
};

/// Measures the speed of one core while `threads` are busy. It is timed by the wall clock, so that a CPU
/// quota or a noisy neighbour counts as it will for tasks.
MeasuredSpeed measure_speed(int threads, bool quick);

/// Keeps `threads` busy for what takes `seconds` at speed 1, less the processor time that this process has
/// had.
void compute_for(double seconds, int threads);

}  // namespace weft::agent
