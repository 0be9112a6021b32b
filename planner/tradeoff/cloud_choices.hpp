#pragma once

#include "planner/tradeoff/choices.hpp"
#include "planner/tradeoff/rental.hpp"

namespace weft {

/// MOFA's coding: two genes a task, for its cloud and for its type there, the slowest first. The platform's
/// own nodes count as one more cloud.
class CloudChoices : public Choices {
 public:
  explicit CloudChoices(Rental& rental);

  const Genes& ranges() const override { return ranges_; }
  Score score(const Genes& genes) override { return rental_->score(machines_of(genes)); }
  /// Moves a task to a faster type or a safer cloud.
  void make_safer(Genes& genes, Random& random) const override;
  /// The same plan as Rental takes it. It lasts until the next call.
  const Genes& machines_of(const Genes& genes);

 private:
  Rental* rental_;
  /// The machines of each.
  std::vector<Genes> clouds_;
  /// For each cloud, those that fail less.
  std::vector<Genes> safer_;
  Genes ranges_;
  Genes machines_;
};

}  // namespace weft
