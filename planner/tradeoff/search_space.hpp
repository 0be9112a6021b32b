#pragma once

#include "base/random.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft {

/// A set of plans encoded as genes, for searches that know nothing about workflows.
class SearchSpace {
 public:
  SearchSpace() = default;
  SearchSpace(const SearchSpace&) = delete;
  SearchSpace& operator=(const SearchSpace&) = delete;
  virtual ~SearchSpace() = default;

  /// The number of values that each gene can take.
  virtual const Genes& ranges() const = 0;
  /// The makespan is kNever if the genes encode no feasible plan.
  virtual Score score(const Genes& genes) = 0;
  /// Makes one random change that lowers the risk of failure.
  virtual void make_safer(Genes& genes, Random& random) const = 0;

  Genes random_genes(Random& random) const {
    Genes genes = ranges();
    for (std::uint16_t& gene : genes) gene = as_gene(random.below(gene));
    return genes;
  }
};

struct Effort {
  /// How many whole plans the search may evaluate.
  std::uint64_t evaluations = 0;
  std::uint64_t seed = 1;
};

/// The multi-objective firefly algorithm (Del Álamo Martín, 2019).
void search_by_fireflies(SearchSpace& space, const Effort& effort, Front& front);

inline void search_at_random(SearchSpace& space, const Effort& effort, Front& front) {
  Random random(effort.seed);
  for (std::uint64_t done = 0; done < effort.evaluations; ++done) {
    const Genes genes = space.random_genes(random);
    front.offer(space.score(genes), genes);
  }
}

}  // namespace weft
