#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "weft/model/objectives.hpp"

namespace weft {

/// A plan as a search sees it: one choice for each of its questions.
using Genes = std::vector<std::uint16_t>;

inline std::uint16_t as_gene(std::integral auto value) { return static_cast<std::uint16_t>(value); }

/// The plans that no other beats in both makespan and cost, of those that are reliable enough.
class Front {
 public:
  struct Point {
    Score score;
    Genes genes;
  };

  /// The observer is told of each plan that is taken.
  explicit Front(double max_risk, std::function<void(const Score&)> observer = {})
      : max_risk_(max_risk), observer_(std::move(observer)) {}

  /// Says whether it was taken.
  bool offer(const Score& score, const Genes& genes);
  /// The fastest first.
  const std::vector<Point>& points() const { return points_; }
  /// Those, or if none was reliable enough, the one that came nearest.
  std::span<const Point> points_or_safest() const { return points_.empty() ? safest_ : points_; }
  std::vector<Score> scores() const;
  double max_risk() const { return max_risk_; }

 private:
  double max_risk_;
  std::function<void(const Score&)> observer_;
  std::vector<Point> points_;
  std::vector<Point> safest_;  // one at most
};

/// Brings makespan and cost to 0..1 over all that it has been shown.
class UnitSquare {
 public:
  void include(const Score& score);
  std::pair<double, double> operator()(const Score& score) const;

 private:
  bool is_empty_ = true;
  Score least_;
  Score most_;
};

// A front here has its fastest first.

/// The area that it dominates, up to 1,1.
double hypervolume(std::span<const Score> front, const UnitSquare& scaling);
/// The share of `other` that `front` dominates or equals.
double coverage(std::span<const Score> front, std::span<const Score> other);
/// The point farthest below the line between its ends, past which more speed gets dear. It must have a point.
std::size_t knee_of(std::span<const Score> front);
/// The positions of `most` points at most, evenly apart, with its ends and its knee.
std::vector<std::size_t> spread_over(std::span<const Score> front, std::size_t most);

}  // namespace weft
