#pragma once

#include <map>

#include "base/limits.hpp"
#include "planner/tradeoff/choices.hpp"
#include "weft/model/costs.hpp"

namespace weft {

/// The sets of a platform's nodes that a run could hold. It has a gene for each group of nodes that are
/// alike: how many of them.
class NodeSets : public Choices {
 public:
  /// It is given nodes in the platform's order, and throws an InputError if they will not do.
  using Evaluator = std::function<Score(const std::vector<NodeId>&)>;

  /// The costs must outlive it.
  NodeSets(const Costs& costs, Evaluator evaluator, std::size_t fewest = 1,
           std::size_t most = limits::kNodes);

  const Genes& ranges() const override { return ranges_; }
  Score score(const Genes& genes) override;
  /// Gives up a node for one that fails less.
  void make_safer(Genes& genes, Random& random) const override;
  std::vector<NodeId> nodes_of(const Genes& genes) const;

  /// What `auto` does: it tries all sets if it can. Else it starts from the best so many nodes by each of
  /// several measures, and changes the front's sets a little at a time.
  void search(const Effort& effort, Front& front);
  /// About as many as take a second or two, the same on every machine.
  std::uint64_t usual_evaluations() const;

 private:
  const Node& example(std::size_t group) const { return costs_->platform().nodes[groups_[group].front()]; }
  std::vector<Genes> seeds() const;
  /// Adds a node for each task that has none.
  void complete(Genes& genes, std::span<const std::size_t> preferred) const;
  void try_all(Front& front);
  /// Takes a few nodes out, puts a few in, or both.
  void change(Genes& genes, Random& random) const;

  const Costs* costs_;
  Evaluator evaluator_;
  std::size_t fewest_;
  std::size_t most_;
  std::vector<std::vector<NodeId>> groups_;
  Genes ranges_;
  std::map<Genes, Score> known_;
};

}  // namespace weft
