#include "planner/learning/trend.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

struct Line {
  double intercept = 0;
  double slope = 0;
};

/// Fits a line by least squares, after applying `transform` to both coordinates.
template <class Transform>
Line line_through(const std::vector<Trend::Point>& points, Transform transform) {
  const auto count = static_cast<double>(points.size());
  double mean_x = 0;
  double mean_y = 0;
  for (const Trend::Point& point : points) {
    mean_x += transform(point.input) / count;
    mean_y += transform(point.value) / count;
  }
  double covariance = 0;
  double variance = 0;
  for (const Trend::Point& point : points) {
    covariance += (transform(point.input) - mean_x) * (transform(point.value) - mean_y);
    variance += std::pow(transform(point.input) - mean_x, 2);
  }
  const double slope = variance > 0 ? covariance / variance : 0;
  return {mean_y - (slope * mean_x), slope};
}

}  // namespace

double Trend::Curve::at(double input) const {
  return offset + (scale * std::pow(std::max(input, 1.0), power));
}

double Trend::Curve::error_on(const std::vector<Point>& points) const {
  double total = 0;
  for (const Point& point : points) total += std::pow(std::log(point.value / at(point.input)), 2);
  return total / static_cast<double>(points.size());
}

Trend::Curve Trend::fit(const std::vector<Point>& points) {
  constexpr double kLeastInputRatio = 1.2;
  constexpr double kSteepest = 3;
  // Scripts and settings are inputs too, and editing them says nothing about the work.
  constexpr double kNegligibleInput = 65'536;
  double mean = 0;
  for (const Point& point : points) mean += point.value / static_cast<double>(points.size());

  const auto [least, most] = std::ranges::minmax(points, {}, &Point::input);
  if (most.input + kNegligibleInput <= (least.input + kNegligibleInput) * kLeastInputRatio) {
    // Until inputs of different sizes have been seen, assume that the value is proportional to the input.
    const double per_byte =
        least.input == 0 ? 0 : mean / (kNegligibleInput + ((least.input + most.input) / 2));
    return per_byte == 0 ? Curve{mean} : Curve{per_byte * kNegligibleInput, per_byte};
  }

  Curve best{mean};
  double to_beat = best.error_on(points) / 2;
  const Line straight = line_through(points, [](double any) { return any; });
  const Line logs = line_through(points, [](double any) { return std::log(std::max(any, 1e-9)); });
  for (const Curve& curve :
       {Curve{straight.intercept, straight.slope}, Curve{0, std::exp(logs.intercept), logs.slope}}) {
    if (curve.offset < 0 || curve.scale <= 0 || curve.power <= 0 || curve.power > kSteepest) continue;
    // The straight line wins a tie, which happens with two points.
    if (const double error = curve.error_on(points); error < to_beat - 1e-9) {
      best = curve;
      to_beat = error;
    }
  }
  return best;
}

Trend::Trend(const std::vector<Point>& points) : curve_(fit(points)) {
  constexpr std::size_t kNewestCounted = 3;
  constexpr double kPriorScatter = 0.4;
  scatter_ = std::sqrt(curve_.error_on(points) +
                       (kPriorScatter * kPriorScatter / static_cast<double>(points.size())));
  for (const Point& point : points) {
    if (std::vector<Point>& own = newest_[point.member]; own.size() < kNewestCounted) own.push_back(point);
  }
}

Trend::Prediction Trend::at(std::uint64_t member, double input) const {
  constexpr double kUncertaintyOfScaling = 0.3;
  const auto own = newest_.find(member);
  if (own == newest_.end()) return {curve_.at(input), scatter_};
  std::vector<double> scaled;
  double least_scaling = HUGE_VAL;
  for (const Point& point : own->second) {
    const double factor = curve_.at(input) / curve_.at(point.input);
    scaled.push_back(point.value * factor);
    least_scaling = std::min(least_scaling, std::abs(std::log(factor)));
  }
  std::ranges::sort(scaled);
  return {(scaled[(scaled.size() - 1) / 2] + scaled[scaled.size() / 2]) / 2,
          least_scaling * kUncertaintyOfScaling};
}

}  // namespace weft
