#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace weft {

/// A regression of some quantity of a step's tasks, such as their run time, on the size of their inputs.
class Trend {
 public:
  struct Point {
    std::uint64_t member = 0;
    double input = 0;
    /// This must be positive.
    double value = 0;
  };
  struct Prediction {
    double value = 0;
    /// The standard deviation of the value's logarithm, beyond the noise of running the same task again.
    double uncertainty = 0;
  };

  /// There must be at least one point, and the newest come first.
  explicit Trend(const std::vector<Point>& points);

  /// A member that was seen before is predicted from its own points, and any other from the fitted curve.
  Prediction at(std::uint64_t member, double input) const;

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
