#include "planner/learning/trend.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

struct Line {
  double intercept = 0;
  double slope = 0;
  /// The share of the values' variance that it explains.
  double explained = 0;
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
  double variance_y = 0;
  for (const Trend::Point& point : points) {
    covariance += (transform(point.input) - mean_x) * (transform(point.value) - mean_y);
    variance += std::pow(transform(point.input) - mean_x, 2);
    variance_y += std::pow(transform(point.value) - mean_y, 2);
  }
  const double slope = variance > 0 ? covariance / variance : 0;
  return {mean_y - (slope * mean_x), slope, variance_y > 0 ? slope * covariance / variance_y : 0};
}

double mean_of(const std::vector<Trend::Point>& points) {
  double mean = 0;
  for (const Trend::Point& point : points) mean += point.value / static_cast<double>(points.size());
  return mean;
}

/// Programs and machines change, so the newest run alone gives the curve if it has seen enough sizes.
std::vector<Trend::Point> points_to_fit(const std::vector<Trend::Point>& points) {
  constexpr std::size_t kEnough = 5;
  std::vector<Trend::Point> newest;
  std::ranges::copy_if(points, std::back_inserter(newest),
                       [](const Trend::Point& any) { return any.run == 0; });
  if (newest.size() < kEnough) return points;
  const auto [least, most] = std::ranges::minmax(newest, {}, &Trend::Point::input);
  const auto [least_of_all, most_of_all] = std::ranges::minmax(points, {}, &Trend::Point::input);
  return 2 * (most.input - least.input) > most_of_all.input - least_of_all.input ? newest : points;
}

/// Whether the slope is over four times its standard error.
bool is_certain(const Line& line, std::size_t points) {
  return points > 2 && line.explained * static_cast<double>(points - 2) > 16 * (1 - line.explained);
}

}  // namespace

double Trend::Curve::at(double input) const {
  return std::max(least, offset + (scale * std::pow(std::max(input, 1.0), power)));
}

double Trend::Curve::error_on(const std::vector<Point>& points) const {
  double total = 0;
  for (const Point& point : points) total += std::pow(std::log(point.value / at(point.input)), 2);
  return total / static_cast<double>(points.size());
}

Trend::Curve Trend::fit(const std::vector<Point>& points) {
  constexpr double kLeastInputRatio = 1.2;
  // Scripts and settings are inputs too, and editing them says nothing about the work.
  constexpr double kNegligibleInput = 65'536;
  const double mean = mean_of(points);
  const auto [least, most] = std::ranges::minmax(points, {}, &Point::input);
  const double ratio = (most.input + kNegligibleInput) / (least.input + kNegligibleInput);

  // Least squares favours the large inputs, which are nearest to those of a full run. The intercept is
  // negative if part of the input, such as a reference genome, is large and adds little work.
  const Line straight = line_through(points, [](double any) { return any; });
  const Curve line{straight.intercept, straight.slope, 1,
                   straight.intercept < 0 ? std::ranges::min(points, {}, &Point::value).value / 2 : 0};
  if (ratio <= kLeastInputRatio) {
    if (most.input - least.input > kNegligibleInput && straight.slope > 0 &&
        is_certain(straight, points.size()))
      return line;
    // Until inputs of different sizes have been seen, assume that the value is proportional to the input.
    const double per_byte =
        least.input == 0 ? 0 : mean / (kNegligibleInput + ((least.input + most.input) / 2));
    return per_byte == 0 ? Curve{mean} : Curve{per_byte * kNegligibleInput, per_byte};
  }
  if (straight.slope <= 0 || straight.explained < 0.5) return {mean};

  // A start-up time looks like a low power, and a large reference like a high one. Both extrapolate badly,
  // so a power needs clear evidence.
  const Line logs = line_through(points, [](double any) { return std::log(std::max(any, 1e-9)); });
  const Curve power{0, std::exp(logs.intercept), logs.slope};
  const bool is_power = points.size() > 2 && ratio >= 3 && power.power >= 1.5 && power.power <= 3 &&
                        power.error_on(points) < line.error_on(points) / 4;
  return is_power ? power : line;
}

Trend::Trend(const std::vector<Point>& points)
    : curve_(fit(points_to_fit(points))),
      least_input_(std::ranges::min(points, {}, &Point::input).input),
      most_input_(std::ranges::max(points, {}, &Point::input).input) {
  constexpr std::size_t kNewestCounted = 3;
  constexpr double kPriorScatter = 0.4;
  const double prior = std::pow(kPriorScatter / static_cast<double>(points.size()), 2);
  // Small tasks vary the most, and matter the least.
  double error = 0;
  double weights = 0;
  for (const Point& point : points) {
    const double expected = curve_.at(point.input);
    error += expected * std::pow(std::log(point.value / expected), 2);
    weights += expected;
    if (std::vector<Point>& own = newest_[point.member]; own.size() < kNewestCounted) own.push_back(point);
  }
  scatter_ = std::sqrt((error / weights) + prior);
  mean_ = {mean_of(points), std::sqrt(Curve{mean_of(points)}.error_on(points) + prior)};
}

double Trend::extrapolation_to(double input) const {
  return std::abs(std::log(curve_.at(input) / curve_.at(std::clamp(input, least_input_, most_input_))));
}

Trend::Prediction Trend::at(std::uint64_t member, double input) const {
  // This is the error for each factor of e, on a slope that was assumed and on one that was measured.
  const double uncertainty_of_scaling = most_input_ > 2 * least_input_ ? 0.05 : 0.3;
  const auto own = newest_.find(member);
  if (own == newest_.end()) {
    if (input == 0 && least_input_ > 0) return mean_;
    return {curve_.at(input), std::hypot(scatter_, uncertainty_of_scaling * extrapolation_to(input))};
  }
  std::vector<double> scaled;
  double least_scaling = HUGE_VAL;
  for (const Point& point : own->second) {
    const double factor = curve_.at(input) / curve_.at(point.input);
    scaled.push_back(point.value * factor);
    least_scaling = std::min(least_scaling, std::abs(std::log(factor)));
  }
  std::ranges::sort(scaled);
  return {(scaled[(scaled.size() - 1) / 2] + scaled[scaled.size() / 2]) / 2,
          least_scaling * uncertainty_of_scaling};
}

}  // namespace weft
