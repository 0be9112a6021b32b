#include "planner/tradeoff/rental_search.hpp"

#include <set>

#include "planner/tradeoff/rental_list_scheduler.hpp"

namespace weft {
namespace {

class RentalSearch {
 public:
  RentalSearch(Rental& rental, const Effort& effort, Front& front)
      : rental_(&rental),
        front_(&front),
        scheduler_(rental),
        random_(effort.seed),
        evaluations_left_(static_cast<double>(effort.evaluations)),
        size_(rental.task_count()) {}

  void search() {
    constexpr double kShareForSeeds = 0.3;
    const double for_improving = evaluations_left_ * (1 - kShareForSeeds);
    const std::vector<Genes> starts = uniform_plans();
    // Coarse sweeps come first, so that the whole front is covered early.
    for (int steps = 6; evaluations_left_ > for_improving; steps *= 2) {
      for (const Genes& start : starts) {
        sweep(start, steps, for_improving);
        for (int tries = 0; tries < steps && evaluations_left_ > 0; ++tries) reschedule_near(pick_point());
      }
    }
    while (evaluations_left_ > 0) improve();
  }

 private:
  Score evaluate(const Genes& genes) {
    --evaluations_left_;
    const Score score = rental_->score(genes);
    front_->offer(score, genes);
    return score;
  }

  /// A list schedule considers every machine for every task, so it counts as one evaluation for each machine.
  Score reschedule(Genes& genes, const RentalListScheduler::Prices& prices) {
    evaluations_left_ -= static_cast<double>(rental_->machines().size());
    scheduler_.reschedule(genes, prices);
    return evaluate(genes);
  }

  double log_uniform(double least, double most) { return least * std::pow(most / least, random_.fraction()); }

  /// For each of a few zones, a plan that has every task on its fastest machine there. Tasks tend to stay in
  /// their neighbours' cloud, so a sweep that starts in one zone seldom reaches another.
  std::vector<Genes> uniform_plans() {
    constexpr std::size_t kMostZones = 8;
    std::set<std::uint32_t> zones;
    std::vector<Genes> plans;
    for (const Rental::Machine& machine : rental_->machines()) {
      if (zones.size() == kMostZones || !zones.insert(machine.zone).second) continue;
      Genes& genes = plans.emplace_back(size_);
      for (std::size_t task = 0; task < size_; ++task) {
        const auto merit = [&](std::size_t index) {
          const double time = rental_->quotes(task)[index].run_time;
          return std::tuple(time == kNever.count(), rental_->machines()[index].zone != machine.zone, time);
        };
        for (std::size_t index = 1; index < rental_->machines().size(); ++index)
          genes[task] = merit(index) < merit(genes[task]) ? as_gene(index) : genes[task];
      }
      const Score score = evaluate(genes);
      typical_ = {sooner(typical_.makespan, score.makespan), std::max(typical_.cost, score.cost),
                  std::max(typical_.risk, score.risk)};
    }
    return plans;
  }

  /// Raises the price while plans are too risky, and lowers it while they are not.
  void adjust_price_of_risk(double& price, const Score& score) const {
    if (std::isinf(front_->max_risk())) return;
    const double least = 1e-3 * typical_.cost / std::max(front_->max_risk(), 1e-3 * typical_.risk);
    const double over = std::clamp(score.risk / std::max(front_->max_risk(), 1e-12), 0.6, 3.0);
    price = std::clamp(price * over * over, least, least * 1e9);
  }

  /// Lowers the price of time step by step, from where only speed counts to where only cost does. The price
  /// of a task's delay follows a moving average of its criticality.
  void sweep(Genes genes, int steps, double stop_at) {
    constexpr double kHighestPrice = 100;
    constexpr double kLowestPrice = 1e-4;
    constexpr double kMemory = 0.75;
    const double smoothing = log_uniform(0.02, 0.15);
    const double offset = random_.fraction();
    RentalListScheduler::Prices prices{.of_delay = std::vector(size_, 0.0),
                                       .due = std::vector(size_, kNever.count())};
    std::vector weights(size_, 1.0 / static_cast<double>(size_));
    Score score = evaluate(genes);
    for (int step = 0; step < steps && evaluations_left_ > stop_at; ++step) {
      const double price_of_time = typical_.cost / std::max(typical_.makespan.count(), 1e-9) * kHighestPrice *
                                   std::pow(kLowestPrice / kHighestPrice, (step + offset) / steps);
      const std::vector<double> shares =
          scheduler_.criticality(genes, std::max(score.makespan.count() * smoothing, 1e-9));
      for (std::size_t task = 0; task < size_; ++task) {
        weights[task] = (kMemory * weights[task]) + ((1 - kMemory) * shares[task]);
        prices.of_delay[task] = price_of_time * weights[task];
      }
      adjust_price_of_risk(prices.of_risk, score);
      score = reschedule(genes, prices);
    }
  }

  /// Picks a random point of the front, so that its ends and sparse parts are picked too, however crowded the
  /// rest is.
  std::size_t pick_point() {
    const std::span<const Front::Point> points = front_->points_or_safest();
    const double fraction = std::clamp((random_.fraction() * 1.1) - 0.05, 0.0, 1.0);
    const Score& first = points.front().score;
    const Score& last = points.back().score;
    const auto has_passed = [&, by = random_.below(3)](const Front::Point& point) {
      if (by == 0)
        return point.score.makespan >= first.makespan + ((last.makespan - first.makespan) * fraction);
      if (by == 1) return point.score.cost <= first.cost + ((last.cost - first.cost) * fraction);
      return static_cast<double>(&point - points.data() + 1) >= fraction * static_cast<double>(points.size());
    };
    const auto found = std::ranges::partition_point(points, std::not_fn(has_passed));
    return std::min<std::size_t>(found - points.begin(), points.size() - 1);
  }

  /// List-schedules a plan again, aiming at a makespan near its own. Each task may use a part of its slack,
  /// and later tasks get what earlier ones leave.
  void reschedule_near(std::size_t position) {
    Genes genes = front_->points_or_safest()[position].genes;
    const double makespan = evaluate(genes).makespan.count();
    const double change = random_.below(3) == 0 ? 0 : log_uniform(0.002, 0.5);
    const double stretch = random_.below(2) == 0 ? 1 + change : 1 / (1 + change);
    const double slack_share = random_.below(2) == 0 ? 1 : random_.fraction();
    RentalListScheduler::Prices prices{
        .of_delay = std::vector(size_, log_uniform(1e-9, 1e-3) * typical_.cost / static_cast<double>(size_) /
                                           std::max(makespan, 1e-9)),
        .due = scheduler_.tails(genes),
        .of_risk = price_of_risk_ * log_uniform(0.5, 2)};
    const bool at_one_point = random_.below(2) == 0;
    const double point = makespan * random_.fraction();
    for (std::size_t task = 0; task < size_; ++task) {
      const double end = rental_->leases()[task].end;
      const double due = end + (slack_share * (makespan - prices.due[task] - end));
      const double shifted = due > point ? due + (makespan * (stretch - 1)) : due;
      prices.due[task] = (at_one_point ? shifted : due * stretch) + (makespan * 1e-12);
    }
    adjust_price_of_risk(price_of_risk_, reschedule(genes, prices));
  }

  /// Copies a range of genes from a neighbour on the front.
  void crossover(std::size_t position) {
    constexpr std::size_t kReach = 8;
    const std::span<const Front::Point> points = front_->points_or_safest();
    const std::size_t mate =
        std::clamp(position + random_.below((2 * kReach) + 1), kReach, points.size() - 1 + kReach) - kReach;
    Genes genes = points[position].genes;
    const std::size_t first = random_.below(size_);
    const std::size_t last =
        std::min(size_, first + static_cast<std::size_t>(log_uniform(1, 2 * static_cast<double>(size_))));
    for (std::size_t task = first; task < last; ++task) genes[task] = points[mate].genes[task];
    if (genes != points[position].genes) evaluate(genes);
  }

  /// Moves a task to another machine, and sometimes also the following tasks that had the same machine.
  void mutate(std::size_t position) {
    Genes genes = front_->points_or_safest()[position].genes;
    const std::size_t first = random_.below(size_);
    const std::size_t count = rental_->machines().size();
    const std::size_t before = genes[first];
    const std::size_t step = random_.below(2) == 0 ? 1 : count - 1;
    const std::size_t after = (before + (random_.below(2) == 0 ? step : random_.below(count))) % count;
    const std::size_t length =
        random_.below(2) == 0 ? 1 : static_cast<std::size_t>(log_uniform(1, static_cast<double>(size_)));
    for (std::size_t task = first; task < std::min(size_, first + length); ++task) {
      if (genes[task] == before && rental_->quotes(task)[after].run_time != kNever.count())
        genes[task] = as_gene(after);
    }
    evaluate(genes);
  }

  void improve() {
    const double move = random_.fraction();
    if (move < 0.05) return reschedule_near(pick_point());
    move < 0.4 ? crossover(pick_point()) : mutate(pick_point());
  }

  Rental* rental_;
  Front* front_;
  RentalListScheduler scheduler_;
  Random random_;
  double evaluations_left_;
  std::size_t size_;
  /// The magnitudes that prices are scaled by.
  Score typical_{kNever, 1e-12, 1e-12};
  double price_of_risk_ = 0;
};

}  // namespace

void search_rentals(Rental& rental, const Effort& effort, Front& front) {
  RentalSearch(rental, effort, front).search();
}

}  // namespace weft
