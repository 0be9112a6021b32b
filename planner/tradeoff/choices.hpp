#pragma once

#include "base/random.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft {

/// The plans among which a search that knows nothing of workflows can look.
class Choices {
 public:
  Choices() = default;
  Choices(const Choices&) = delete;
  Choices& operator=(const Choices&) = delete;
  virtual ~Choices() = default;

  /// How many values each gene has.
  virtual const Genes& ranges() const = 0;
  /// The makespan is kNever if they are no plan.
  virtual Score score(const Genes& genes) = 0;
  /// One random step toward fewer failures.
  virtual void make_safer(Genes& genes, Random& random) const = 0;

  Genes any(Random& random) const {
    Genes genes = ranges();
    for (std::uint16_t& gene : genes) gene = as_gene(random.below(gene));
    return genes;
  }
};

struct Effort {
  /// Of a whole plan.
  std::uint64_t evaluations = 0;
  std::uint64_t seed = 1;
};

/// The multi-objective firefly algorithm (Del Álamo Martín, 2019).
void search_by_fireflies(Choices& choices, const Effort& effort, Front& front);

inline void search_at_random(Choices& choices, const Effort& effort, Front& front) {
  Random random(effort.seed);
  for (std::uint64_t done = 0; done < effort.evaluations; ++done) {
    const Genes genes = choices.any(random);
    front.offer(choices.score(genes), genes);
  }
}

}  // namespace weft
