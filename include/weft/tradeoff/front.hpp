#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "weft/model/objectives.hpp"

namespace weft {

/// A plan as a search encodes it: one small integer for each decision.
using Genes = std::vector<std::uint16_t>;

inline std::uint16_t as_gene(std::integral auto value) { return static_cast<std::uint16_t>(value); }

/// A Pareto front: the plans that are reliable enough, and that no other such plan beats in both makespan and
/// cost.
class Front {
 public:
  struct Point {
    Score score;
    Genes genes;
  };

  /// The observer is called for each plan that joins the front.
  explicit Front(double max_risk, std::function<void(const Score&)> observer = {})
      : max_risk_(max_risk), observer_(std::move(observer)) {}

  /// Adds the plan unless it is dominated or too risky, and says whether it was added.
  bool offer(const Score& score, const Genes& genes);
  /// The fastest plan comes first.
  const std::vector<Point>& points() const { return points_; }
  /// The points, or if no plan was reliable enough, the most reliable one.
  std::span<const Point> points_or_safest() const { return points_.empty() ? safest_ : points_; }
  std::vector<Score> scores() const;
  double max_risk() const { return max_risk_; }

 private:
  double max_risk_;
  std::function<void(const Score&)> observer_;
  std::vector<Point> points_;
  std::vector<Point> safest_;  // one at most
};

/// Normalises makespan and cost to the range 0..1, over all the scores that it includes.
class UnitSquare {
 public:
  void include(const Score& score);
  std::pair<double, double> operator()(const Score& score) const;

 private:
  bool is_empty_ = true;
  Score least_;
  Score most_;
};

// These functions take fronts that have the fastest plan first.

/// The area that the front dominates, with (1, 1) as the reference point.
double hypervolume(std::span<const Score> front, const UnitSquare& scaling);
/// The share of `other` that `front` dominates or equals.
double coverage(std::span<const Score> front, std::span<const Score> other);
/// The knee: the point farthest below the line between the front's ends, beyond which more speed gets
/// expensive. The front must not be empty.
std::size_t knee_of(std::span<const Score> front);
/// Picks at most `most` evenly spaced points, including both ends and the knee, and returns their positions.
std::vector<std::size_t> spread_over(std::span<const Score> front, std::size_t most);

}  // namespace weft
