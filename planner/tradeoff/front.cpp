#include "weft/tradeoff/front.hpp"

#include <algorithm>
#include <numeric>

namespace weft {

bool Front::offer(const Score& score, const Genes& genes) {
  if (std::isinf(score.makespan.count())) return false;
  if (score.risk > max_risk_) {
    if (safest_.empty() || score.risk < safest_.front().score.risk) safest_ = {{score, genes}};
    return false;
  }
  // Sums that were added in another order differ in their last digits, which must not count as a gain.
  constexpr double kSame = 1 + 1e-12;
  const auto makespan = [](const Point& point) { return point.score.makespan; };
  const auto slower = std::ranges::upper_bound(points_, score.makespan * kSame, {}, makespan);
  if (slower != points_.begin() && std::prev(slower)->score.cost <= score.cost * kSame) return false;
  const auto first = std::ranges::lower_bound(points_, score.makespan / kSame, {}, makespan);
  const auto last = std::find_if(first, points_.end(),
                                 [&](const Point& point) { return point.score.cost * kSame < score.cost; });
  points_.insert(points_.erase(first, last), {score, genes});
  if (observer_) observer_(score);
  return true;
}

std::vector<Score> Front::scores() const {
  std::vector<Score> scores(points_.size());
  std::ranges::transform(points_, scores.begin(), &Point::score);
  return scores;
}

void UnitSquare::include(const Score& score) {
  if (std::exchange(is_empty_, false)) least_ = most_ = score;
  least_ = {sooner(least_.makespan, score.makespan), std::min(least_.cost, score.cost)};
  most_ = {later(most_.makespan, score.makespan), std::max(most_.cost, score.cost)};
}

std::pair<double, double> UnitSquare::operator()(const Score& score) const {
  const auto share = [](double value, double least, double most) {
    return most > least ? (value - least) / (most - least) : 0;
  };
  return {share(score.makespan.count(), least_.makespan.count(), most_.makespan.count()),
          share(score.cost, least_.cost, most_.cost)};
}

double hypervolume(std::span<const Score> front, const UnitSquare& scaling) {
  double area = 0;
  double ceiling = 1;
  for (const Score& score : front) {
    const auto [time, cost] = scaling(score);
    if (time >= 1 || cost >= ceiling) continue;
    area += (1 - time) * (std::exchange(ceiling, cost) - cost);
  }
  return area;
}

double coverage(std::span<const Score> front, std::span<const Score> other) {
  const auto is_covered = [&](const Score& score) {
    constexpr double kRounding = 1 + 1e-9;
    return std::ranges::any_of(front, [&](const Score& own) {
      return own.covers({score.makespan * kRounding, score.cost * kRounding});
    });
  };
  return other.empty() ? 1
                       : static_cast<double>(std::ranges::count_if(other, is_covered)) /
                             static_cast<double>(other.size());
}

namespace {

UnitSquare scaling_of(std::span<const Score> front) {
  UnitSquare scaling;
  for (const Score& end : {front.front(), front.back()}) scaling.include(end);
  return scaling;
}

}  // namespace

std::size_t knee_of(std::span<const Score> front) {
  const UnitSquare scaling = scaling_of(front);
  const auto height = [&](const Score& score) { return scaling(score).first + scaling(score).second; };
  return std::ranges::min_element(front, {}, height) - front.begin();
}

std::vector<std::size_t> spread_over(std::span<const Score> front, std::size_t most) {
  std::vector<std::size_t> positions(front.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (front.size() <= most) return positions;
  const UnitSquare scaling = scaling_of(front);
  // This rises from -1 to 1 along the front.
  const auto fraction = [&](const Score& score) { return scaling(score).first - scaling(score).second; };
  positions = {knee_of(front), front.size() - 1};
  for (std::size_t mark = 0; mark + 2 < most; ++mark) {
    const double wanted = (2 * static_cast<double>(mark) / static_cast<double>(most - 2)) - 1;
    positions.push_back(std::ranges::lower_bound(front, wanted, {}, fraction) - front.begin());
  }
  sort_and_drop_repeats(positions);
  return positions;
}

}  // namespace weft
