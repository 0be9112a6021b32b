#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace weft {

/// How something about a step's tasks, such as their run time, follows the size of their inputs.
class Trend {
 public:
  struct Point {
    std::uint64_t member = 0;
    double input = 0;
    /// Above zero.
    double value = 0;
  };
  struct Guess {
    double value = 0;
    /// The standard deviation of its logarithm, beyond that of running the same task again.
    double doubt = 0;
  };

  /// At least one, newest first.
  explicit Trend(const std::vector<Point>& points);

  /// A member seen before is judged by its own past, and any other by all.
  Guess at(std::uint64_t member, double input) const;

 private:
  /// `offset + scale * input^power`
  struct Curve {
    double offset = 0;
    double scale = 0;
    double power = 1;

    double at(double input) const;
    /// The mean square of the logarithm of its errors.
    double error_on(const std::vector<Point>& points) const;
  };

  static Curve fit(const std::vector<Point>& points);

  Curve curve_;
  double scatter_;
  std::unordered_map<std::uint64_t, std::vector<Point>> newest_;
};

}  // namespace weft
