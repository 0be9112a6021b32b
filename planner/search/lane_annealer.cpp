#include <cmath>
#include <limits>

#include "planner/schedulers/tolerance.hpp"
#include "planner/search/annealers.hpp"
#include "planner/search/lane_moves.hpp"

namespace weft {
namespace {

/// Falls geometrically as a cooling goes from 0 to 1.
struct Ramp {
  double first;
  double last;

  double at(double progress) const { return first * std::pow(last / first, progress); }
};

/// In tasks' mean run times.
constexpr Ramp kSoftness{0.2, 0.01};
/// In makespans over the number of tasks, which is about what one move can change.
constexpr Ramp kTemperature{0.3, 0.008};

/// The most that the makespan may be over the softness, for weights to stay in the type's range.
template <class Real>
constexpr double kMostSoftnesses = std::numeric_limits<Real>::max_exponent * 1.1;

template <class Real>
class LaneAnnealer {
 public:
  LaneAnnealer(const SearchStart& start, const Lanes& lanes, Seconds mean_run_time, std::uint64_t seed)
      : lower_bound_(start.lower_bound),
        mean_run_time_(mean_run_time),
        random_(seed),
        best_(Assignment::of(*start.schedule, *start.costs)),
        best_makespan_(makespan_of(*start.schedule)),
        cut_(*start.costs, lanes, *start.schedule, best_.order),
        moves_(cut_, lanes.count(), random_) {}

  /// A small plan freezes early, so it is cooled several times, ever more slowly and from varied heats.
  Assignment run(Budget budget) && {
    double most_sweeps = 20.0 * static_cast<double>(best_.order.size());
    double heat = 1;
    while (cool(budget, most_sweeps, heat)) {
      heat = Ramp{4, 0.7}.at(random_.fraction());
      most_sweeps *= 1.5;
    }
    return std::move(best_);
  }

 private:
  /// Says whether another cooling should follow.
  bool cool(Budget& budget, double most_sweeps, double heat) {
    constexpr int kStages = 24;
    // Past this, the scale that centred the weights no longer does.
    constexpr double kMostDriftInSoftnesses = 30;
    const Seconds per_task = best_makespan_ / static_cast<double>(best_.order.size());
    std::optional<double> spent = budget.spend();
    const double spent_before = spent.value_or(1);
    int stage = -1;
    Seconds softness{0};
    Seconds scaled_for{0};
    for (int sweeps = 0; spent; spent = budget.spend()) {
      const int due = static_cast<int>(
          kStages * std::max(sweeps++ / most_sweeps, (*spent - spent_before) / (1 - spent_before)));
      if (due >= kStages) return true;
      if (std::exchange(stage, due) != due ||
          std::chrono::abs(cut_.makespan() - scaled_for) > kMostDriftInSoftnesses * softness) {
        const double progress = stage / (kStages - 1.0);
        scaled_for = cut_.makespan();
        softness = std::max(mean_run_time_ * kSoftness.at(progress), scaled_for / kMostSoftnesses<Real>);
        moves_.set_temperature(softness,
                               per_task * Ramp{heat * kTemperature.first, kTemperature.last}.at(progress));
      }
      // A very deep plan has more paths than the type can count.
      if (!std::isfinite(cut_.total_weight())) break;
      moves_.sweep();
      if (clearly_less(cut_.makespan(), best_makespan_)) {
        best_makespan_ = cut_.makespan();
        cut_.copy_to(best_);
        if (!clearly_less(lower_bound_, best_makespan_)) break;
      }
    }
    return false;
  }

  Seconds lower_bound_;
  Seconds mean_run_time_;
  Random random_;
  Assignment best_;
  Seconds best_makespan_;
  Cut<Real> cut_;
  LaneMoves<Real> moves_;
};

}  // namespace

Assignment anneal_in_lanes(const SearchStart& start, const Lanes& lanes, std::uint64_t seed, Budget budget) {
  const Seconds mean = mean_run_time_in(*start.schedule);
  // The wider type is slower, and needed only where the other would keep the softness near its first value.
  if (makespan_of(*start.schedule) / kMostSoftnesses<double> < mean * kSoftness.first) {
    return LaneAnnealer<double>(start, lanes, mean, seed).run(budget);
  }
  return LaneAnnealer<long double>(start, lanes, mean, seed).run(budget);
}

}  // namespace weft
