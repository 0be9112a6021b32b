#include <algorithm>

#include "planner/tradeoff/search_space.hpp"

namespace weft {
namespace {

constexpr std::size_t kFireflies = 50;
constexpr double kAttraction = 1;       // β₀
constexpr double kAbsorption = 0.0001;  // γ
constexpr double kRandomness = 0.75;    // α
constexpr std::size_t kMostRepairsAtOnce = 10;

class Swarm {
 public:
  using Firefly = Front::Point;

  Swarm(SearchSpace& space, const Effort& effort, Front& archive)
      : space_(&space), archive_(&archive), random_(effort.seed), evaluations_left_(effort.evaluations) {}

  void search() {
    while (evaluations_left_ > 0) {
      fireflies_.clear();
      while (fireflies_.size() < kFireflies && evaluations_left_ > 0)
        fireflies_.push_back(repaired(space_->random_genes(random_)));
      while (move_all()) {
      }
      for (const Firefly& firefly : fireflies_) archive_->offer(firefly.score, firefly.genes);
    }
  }

 private:
  bool is_reliable(const Firefly& firefly) const { return firefly.score.risk <= archive_->max_risk(); }

  /// Moves each firefly toward those that dominate it. Returns false once none dominates another.
  bool move_all() {
    UnitSquare scaling;
    for (const Firefly& firefly : fireflies_) {
      if (!std::isinf(firefly.score.makespan.count())) scaling.include(firefly.score);
    }
    bool has_tried = false;
    for (Firefly& firefly : fireflies_) {
      for (const Firefly& brighter : fireflies_) {
        if (evaluations_left_ == 0) return false;
        if (!brighter.score.dominates(firefly.score)) continue;
        has_tried = true;
        Firefly result = repaired(moved(firefly, brighter, scaling));
        if (is_reliable(result) && result.score.dominates(firefly.score)) firefly = std::move(result);
      }
    }
    return has_tried;
  }

  Genes moved(const Firefly& firefly, const Firefly& brighter, const UnitSquare& scaling) {
    const auto [time, cost] = scaling(firefly.score);
    const auto [its_time, its_cost] = scaling(brighter.score);
    // An infeasible plan counts as being at the greatest possible distance.
    const double distance = std::fmin(std::hypot(time - its_time, cost - its_cost), std::numbers::sqrt2);
    const double pull = kAttraction * std::exp(-kAbsorption * distance * distance);
    const Genes& ranges = space_->ranges();
    Genes genes = firefly.genes;
    for (std::size_t index = 0; index < genes.size(); ++index) {
      const double next = genes[index] + (pull * (brighter.genes[index] - genes[index])) +
                          (kRandomness * (random_.fraction() - 0.5));
      genes[index] = as_gene(std::clamp(static_cast<int>(next), 0, ranges[index] - 1));
    }
    return genes;
  }

  Firefly repaired(Genes genes) {
    Firefly firefly{.genes = std::move(genes)};
    for (;;) {
      firefly.score = space_->score(firefly.genes);
      if (--evaluations_left_ == 0 || is_reliable(firefly)) return firefly;
      for (std::uint32_t left = 1 + random_.below(kMostRepairsAtOnce); left > 0; --left)
        space_->make_safer(firefly.genes, random_);
    }
  }

  SearchSpace* space_;
  Front* archive_;
  Random random_;
  std::uint64_t evaluations_left_;
  std::vector<Firefly> fireflies_;
};

}  // namespace

void search_by_fireflies(SearchSpace& space, const Effort& effort, Front& front) {
  Swarm(space, effort, front).search();
}

}  // namespace weft
