#pragma once

#include "planner/tradeoff/rental.hpp"
#include "planner/tradeoff/search_space.hpp"

namespace weft {

/// MOFA's encoding. Each task has two genes: its cloud, and its machine type there, numbered from the
/// slowest. The platform's own nodes count as one more cloud.
class CloudSearchSpace : public SearchSpace {
 public:
  explicit CloudSearchSpace(Rental& rental);

  const Genes& ranges() const override { return ranges_; }
  Score score(const Genes& genes) override { return rental_->score(machines_of(genes)); }
  /// Moves a task to a faster type or a safer cloud.
  void make_safer(Genes& genes, Random& random) const override;
  /// Translates the genes into Rental's encoding. The result is valid until the next call.
  const Genes& machines_of(const Genes& genes);

 private:
  Rental* rental_;
  /// The machine types of each cloud.
  std::vector<Genes> clouds_;
  /// For each cloud, the clouds that fail less often.
  std::vector<Genes> safer_;
  Genes ranges_;
  Genes machines_;
};

}  // namespace weft
