#include <cmath>
#include <limits>

#include "planner/schedulers/tolerance.hpp"
#include "planner/search/annealers.hpp"
#include "planner/search/lane_moves.hpp"

namespace weft {
namespace {

/// A value that falls geometrically as `progress` goes from 0 to 1.
struct GeometricDecay {
  double first;
  double last;

  double at(double progress) const { return first * std::pow(last / first, progress); }
};

/// The unit is the mean run time of a task.
constexpr GeometricDecay kSmoothing{0.2, 0.01};
/// The unit is the makespan divided by the number of tasks, which is about what one move can change.
constexpr GeometricDecay kTemperature{0.3, 0.008};

/// The largest ratio of makespan to smoothing for which the weights stay in the range of Real.
template <class Real>
constexpr double kMostMakespanOverSmoothing = std::numeric_limits<Real>::max_exponent * 1.1;

template <class Real>
class LaneAnnealer {
 public:
  LaneAnnealer(const SearchStart& start, const Lanes& lanes, Seconds mean_run_time, std::uint64_t seed)
      : lower_bound_(start.lower_bound),
        mean_run_time_(mean_run_time),
        random_(seed),
        best_(Assignment::of(*start.schedule, *start.costs)),
        best_makespan_(makespan_of(*start.schedule)),
        line_(*start.costs, lanes, *start.schedule, best_.order),
        moves_(line_, lanes.count(), random_) {}

  /// A small plan freezes early, so the annealer reheats. Each cooling cycle is slower than the last, and
  /// starts from a random temperature.
  Assignment run(SearchBudget budget) && {
    double most_sweeps = 20.0 * static_cast<double>(best_.order.size());
    double temperature_scale = 1;
    while (run_cooling_cycle(budget, most_sweeps, temperature_scale)) {
      temperature_scale = GeometricDecay{4, 0.7}.at(random_.fraction());
      most_sweeps *= 1.5;
    }
    return std::move(best_);
  }

 private:
  /// Runs one cooling cycle, and says whether another should follow.
  bool run_cooling_cycle(SearchBudget& budget, double most_sweeps, double temperature_scale) {
    constexpr int kStages = 24;
    // If the makespan drifts by more than this many times the smoothing, the weights must be centred again.
    constexpr double kMostDrift = 30;
    const Seconds per_task = best_makespan_ / static_cast<double>(best_.order.size());
    std::optional<double> used = budget.next_evaluation();
    const double used_before = used.value_or(1);
    int stage = -1;
    Seconds smoothing{0};
    Seconds scaled_for{0};
    for (int sweeps = 0; used; used = budget.next_evaluation()) {
      const int due = static_cast<int>(
          kStages * std::max(sweeps++ / most_sweeps, (*used - used_before) / (1 - used_before)));
      if (due >= kStages) return true;
      if (std::exchange(stage, due) != due ||
          std::chrono::abs(line_.makespan() - scaled_for) > kMostDrift * smoothing) {
        const double progress = stage / (kStages - 1.0);
        scaled_for = line_.makespan();
        smoothing =
            std::max(mean_run_time_ * kSmoothing.at(progress), scaled_for / kMostMakespanOverSmoothing<Real>);
        moves_.set_temperature(
            smoothing,
            per_task *
                GeometricDecay{temperature_scale * kTemperature.first, kTemperature.last}.at(progress));
      }
      // A very deep plan has more paths than the type can count.
      if (!std::isfinite(line_.total_weight())) break;
      moves_.sweep();
      if (clearly_less(line_.makespan(), best_makespan_)) {
        best_makespan_ = line_.makespan();
        line_.copy_to(best_);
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
  SweepLine<Real> line_;
  LaneMoves<Real> moves_;
};

}  // namespace

Assignment anneal_in_lanes(const SearchStart& start, const Lanes& lanes, std::uint64_t seed,
                           SearchBudget budget) {
  const Seconds mean = mean_run_time_in(*start.schedule);
  // long double is slower, so it is used only where the range of double would keep the smoothing from
  // falling.
  if (makespan_of(*start.schedule) / kMostMakespanOverSmoothing<double> < mean * kSmoothing.first) {
    return LaneAnnealer<double>(start, lanes, mean, seed).run(budget);
  }
  return LaneAnnealer<long double>(start, lanes, mean, seed).run(budget);
}

}  // namespace weft
