#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/status/run_status.hpp"

// A scaling study: one program, timed at several sizes.
namespace weft {

struct Size {
  int nodes = 1;
  /// On each node.
  int cores = 1;

  int total() const { return nodes * cores; }
  auto operator<=>(const Size&) const = default;
};

/// As in `2x8`.
std::string to_text(Size size);
/// The name of the task that runs it, in round 1, 2 and so on.
std::string task_for(Size size, int round);

/// What was asked for.
struct Study {
  std::string name;
  /// Also those that did not fit, and so have no task.
  std::vector<Size> sizes;
  int repeat = 1;
  std::vector<std::string> caveats;
};

struct ScalingPoint {
  Size size;
  /// Of the runs that finished.
  std::vector<Seconds> runs;
  /// Their median, or else an estimate. Zero if no size has finished.
  Seconds time{0};
  // Over the smallest size.
  double speedup = 0;
  double ideal_speedup = 0;
  /// Why a run did not finish, if one did not.
  std::string note;
  /// By the program's own fault, not for a time limit.
  bool has_failed = false;

  bool is_estimated() const { return runs.empty(); }
  double efficiency() const { return speedup / ideal_speedup; }
};

struct Scaling {
  std::string name;
  /// The smallest first.
  std::vector<ScalingPoint> points;
  /// The fastest measured point that is efficient enough. Empty if none is measured.
  std::optional<std::size_t> recommended;
  /// The part of the time on one core that more cores do not shorten, by Amdahl's law.
  std::optional<double> serial_share;
  std::vector<std::string> caveats;
};

inline constexpr double kGoodEfficiency = 0.7;

/// Nodes are of one kind if their speeds are this close.
inline bool are_alike_speeds(double one, double other) {
  return std::max(one, other) <= 1.15 * std::min(one, other);
}

/// From its run, which may still be going.
Scaling scaling_of(const Study& study, const RunStatus& status);

}  // namespace weft
