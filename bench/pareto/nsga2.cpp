#include "bench/pareto/nsga2.hpp"

#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/population.hpp>

namespace weft::bench {
namespace {

struct PagmoProblem {
  SearchSpace* space = nullptr;
  Front* front = nullptr;

  /// NSGA-II takes no constraints. A plan under the reliability floor therefore scores worse than any plan
  /// above it, and the worse the further under it is.
  pagmo::vector_double fitness(const pagmo::vector_double& values) const {
    const Genes genes(values.begin(), values.end());
    const Score score = space->score(genes);
    front->offer(score, genes);
    if (score.risk > front->max_risk()) return pagmo::vector_double(2, 1e9 * (1 + score.risk));
    return {score.makespan.count(), score.cost};
  }
  std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    pagmo::vector_double most;
    for (const int range : space->ranges()) most.push_back(range - 1);
    return {pagmo::vector_double(most.size()), most};
  }
  static std::size_t get_nobj() { return 2; }
  std::size_t get_nix() const { return space->ranges().size(); }
};

}  // namespace

void search_by_nsga2(SearchSpace& space, const Effort& effort, Front& front) {
  // MOFA uses 50, and NSGA-II needs a multiple of four.
  constexpr std::size_t kPopulation = 52;
  const auto seed = static_cast<unsigned>(effort.seed);
  const double mutation = 1 / static_cast<double>(space.ranges().size());
  const pagmo::nsga2 algorithm(static_cast<unsigned>(effort.evaluations / kPopulation), 0.95, 10, mutation,
                               50, seed);
  algorithm.evolve(pagmo::population(PagmoProblem{&space, &front}, kPopulation, seed));
}

}  // namespace weft::bench
