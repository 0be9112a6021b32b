#include "planner/tradeoff/rental_search.hpp"

#include <set>

#include "planner/tradeoff/rental_list.hpp"

namespace weft {
namespace {

class RentalSearch {
 public:
  RentalSearch(Rental& rental, const Effort& effort, Front& front)
      : rental_(&rental),
        front_(&front),
        lister_(rental),
        random_(effort.seed),
        evaluations_left_(static_cast<double>(effort.evaluations)),
        size_(rental.task_count()) {}

  void search() {
    constexpr double kShareForSeeds = 0.3;
    const double for_improving = evaluations_left_ * (1 - kShareForSeeds);
    const std::vector<Genes> starts = uniform_plans();
    // Coarse sweeps first, so that the whole front is there early.
    for (int steps = 6; evaluations_left_ > for_improving; steps *= 2) {
      for (const Genes& start : starts) {
        sweep(start, steps, for_improving);
        for (int tries = 0; tries < steps && evaluations_left_ > 0; ++tries) retime(pick());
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

  /// A list schedule weighs every machine for every task, and counts as that many evaluations.
  Score revise(Genes& genes, const RentalLister::Prices& prices) {
    evaluations_left_ -= static_cast<double>(rental_->machines().size());
    lister_.revise(genes, prices);
    return evaluate(genes);
  }

  double between(double least, double most) { return least * std::pow(most / least, random_.fraction()); }

  /// For each of a few zones, all tasks on their fastest machine there. Tasks cling to their neighbours'
  /// cloud, so a sweep from one seldom finds another.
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

  /// Raises it while plans are too risky, and lowers it while they are not.
  void adjust_price_of_risk(double& price, const Score& score) const {
    if (std::isinf(front_->max_risk())) return;
    const double least = 1e-3 * typical_.cost / std::max(front_->max_risk(), 1e-3 * typical_.risk);
    const double over = std::clamp(score.risk / std::max(front_->max_risk(), 1e-12), 0.6, 3.0);
    price = std::clamp(price * over * over, least, least * 1e9);
  }

  /// Lowers the price of time from where only speed counts to where only cost does. A task's delay costs as
  /// much as its paths have lately mattered to the makespan.
  void sweep(Genes genes, int steps, double stop_at) {
    constexpr double kDearest = 100;
    constexpr double kCheapest = 1e-4;
    constexpr double kMemory = 0.75;
    const double blur = between(0.02, 0.15);
    const double offset = random_.fraction();
    RentalLister::Prices prices{.of_delay = std::vector(size_, 0.0),
                                .due = std::vector(size_, kNever.count())};
    std::vector weights(size_, 1.0 / static_cast<double>(size_));
    Score score = evaluate(genes);
    for (int step = 0; step < steps && evaluations_left_ > stop_at; ++step) {
      const double price_of_time = typical_.cost / std::max(typical_.makespan.count(), 1e-9) * kDearest *
                                   std::pow(kCheapest / kDearest, (step + offset) / steps);
      const std::vector<double> shares =
          lister_.criticality(genes, std::max(score.makespan.count() * blur, 1e-9));
      for (std::size_t task = 0; task < size_; ++task) {
        weights[task] = (kMemory * weights[task]) + ((1 - kMemory) * shares[task]);
        prices.of_delay[task] = price_of_time * weights[task];
      }
      adjust_price_of_risk(prices.of_risk, score);
      score = revise(genes, prices);
    }
  }

  /// The ends and the gaps of the front get their share, however crowded the rest is.
  std::size_t pick() {
    const std::span<const Front::Point> points = front_->points_or_safest();
    const double way = std::clamp((random_.fraction() * 1.1) - 0.05, 0.0, 1.0);
    const Score& first = points.front().score;
    const Score& last = points.back().score;
    const auto has_passed = [&, by = random_.below(3)](const Front::Point& point) {
      if (by == 0) return point.score.makespan >= first.makespan + ((last.makespan - first.makespan) * way);
      if (by == 1) return point.score.cost <= first.cost + ((last.cost - first.cost) * way);
      return static_cast<double>(&point - points.data() + 1) >= way * static_cast<double>(points.size());
    };
    const auto found = std::ranges::partition_point(points, std::not_fn(has_passed));
    return std::min<std::size_t>(found - points.begin(), points.size() - 1);
  }

  /// Lists a plan again for a makespan near its own. Each task may use a part of its slack, and later ones
  /// get what earlier ones leave.
  void retime(std::size_t position) {
    Genes genes = front_->points_or_safest()[position].genes;
    const double makespan = evaluate(genes).makespan.count();
    const double change = random_.below(3) == 0 ? 0 : between(0.002, 0.5);
    const double stretch = random_.below(2) == 0 ? 1 + change : 1 / (1 + change);
    const double greed = random_.below(2) == 0 ? 1 : random_.fraction();
    RentalLister::Prices prices{
        .of_delay = std::vector(size_, between(1e-9, 1e-3) * typical_.cost / static_cast<double>(size_) /
                                           std::max(makespan, 1e-9)),
        .due = lister_.tails(genes),
        .of_risk = price_of_risk_ * between(0.5, 2)};
    const bool at_one_point = random_.below(2) == 0;
    const double point = makespan * random_.fraction();
    for (std::size_t task = 0; task < size_; ++task) {
      const double end = rental_->stays()[task].end;
      const double due = end + (greed * (makespan - prices.due[task] - end));
      const double shifted = due > point ? due + (makespan * (stretch - 1)) : due;
      prices.due[task] = (at_one_point ? shifted : due * stretch) + (makespan * 1e-12);
    }
    adjust_price_of_risk(price_of_risk_, revise(genes, prices));
  }

  /// Takes a stretch of tasks from a neighbour on the front.
  void cross(std::size_t position) {
    constexpr std::size_t kReach = 8;
    const std::span<const Front::Point> points = front_->points_or_safest();
    const std::size_t mate =
        std::clamp(position + random_.below((2 * kReach) + 1), kReach, points.size() - 1 + kReach) - kReach;
    Genes genes = points[position].genes;
    const std::size_t first = random_.below(size_);
    const std::size_t last =
        std::min(size_, first + static_cast<std::size_t>(between(1, 2 * static_cast<double>(size_))));
    for (std::size_t task = first; task < last; ++task) genes[task] = points[mate].genes[task];
    if (genes != points[position].genes) evaluate(genes);
  }

  /// Gives a task another machine, and perhaps those after it that had the same.
  void mutate(std::size_t position) {
    Genes genes = front_->points_or_safest()[position].genes;
    const std::size_t first = random_.below(size_);
    const std::size_t count = rental_->machines().size();
    const std::size_t before = genes[first];
    const std::size_t step = random_.below(2) == 0 ? 1 : count - 1;
    const std::size_t after = (before + (random_.below(2) == 0 ? step : random_.below(count))) % count;
    const std::size_t length =
        random_.below(2) == 0 ? 1 : static_cast<std::size_t>(between(1, static_cast<double>(size_)));
    for (std::size_t task = first; task < std::min(size_, first + length); ++task) {
      if (genes[task] == before && rental_->quotes(task)[after].run_time != kNever.count())
        genes[task] = as_gene(after);
    }
    evaluate(genes);
  }

  void improve() {
    const double move = random_.fraction();
    if (move < 0.05) return retime(pick());
    move < 0.4 ? cross(pick()) : mutate(pick());
  }

  Rental* rental_;
  Front* front_;
  RentalLister lister_;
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
