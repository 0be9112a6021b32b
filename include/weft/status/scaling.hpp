#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/status/run_status.hpp"

// A scaling study: one program, timed at several sizes.
namespace weft {

struct Size {
  int nodes = 1;
  /// The number of cores on each node.
  int cores = 1;

  int total() const { return nodes * cores; }
  auto operator<=>(const Size&) const = default;
};

/// For example `2x8`.
std::string to_text(Size size);
/// The name of the task that runs this size. Rounds count from 1.
std::string task_for(Size size, int round);

/// The study as the user requested it.
struct Study {
  std::string name;
  /// This includes sizes that did not fit the allocation, and so have no task.
  std::vector<Size> sizes;
  int repeat = 1;
  std::vector<std::string> caveats;
};

struct ScalingPoint {
  Size size;
  /// The times of the runs that finished.
  std::vector<Seconds> runs;
  /// The median of `runs`, or else an estimate. Zero if no size has finished.
  Seconds time{0};
  // Both are relative to the smallest size.
  double speedup = 0;
  double ideal_speedup = 0;
  /// Why a run did not finish, if one did not.
  std::string note;
  /// A run failed for a reason other than its time limit.
  bool has_failed = false;

  bool is_estimated() const { return runs.empty(); }
  double efficiency() const { return speedup / ideal_speedup; }
};

struct Scaling {
  std::string name;
  /// The smallest size comes first.
  std::vector<ScalingPoint> points;
  /// The fastest measured point that is efficient enough. Empty if none is measured.
  std::optional<std::size_t> recommended;
  /// The part of the time on one core that more cores do not shorten, by Amdahl's law.
  std::optional<double> serial_share;
  std::vector<std::string> caveats;
};

inline constexpr double kGoodEfficiency = 0.7;

/// Nodes count as the same kind if their speeds are this close.
inline bool are_alike_speeds(double one, double other) {
  return std::max(one, other) <= 1.15 * std::min(one, other);
}

/// Computes the results from the study's run, which may still be going on.
Scaling scaling_of(const Study& study, const RunStatus& status);

}  // namespace weft
