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
    /// Its run, counted from the newest.
    int run = 0;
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
  double curve_at(double input) const { return curve_.at(input); }

 private:
  /// `offset + scale * input^power`, but no less than `least`.
  struct Curve {
    double offset = 0;
    double scale = 0;
    double power = 1;
    double least = 0;

    double at(double input) const;
    /// The mean square of the logarithm of its errors.
    double error_on(const std::vector<Point>& points) const;
  };

  static Curve fit(const std::vector<Point>& points);
  /// Gives the logarithm of the factor between the curve at this input and at the nearest size that was seen.
  double extrapolation_to(double input) const;

  Curve curve_;
  /// This holds for a task whose input is not known.
  Prediction mean_;
  double scatter_;
  double least_input_;
  double most_input_;
  std::unordered_map<std::uint64_t, std::vector<Point>> newest_;
};

}  // namespace weft
