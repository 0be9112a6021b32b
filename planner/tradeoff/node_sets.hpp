#pragma once

#include <map>

#include "base/limits.hpp"
#include "planner/tradeoff/search_space.hpp"
#include "weft/model/costs.hpp"

namespace weft {

/// The sets of a platform's nodes that a run could hold. There is one gene for each group of identical nodes,
/// which says how many of them are in the set.
class NodeSets : public SearchSpace {
 public:
  /// Scores a set of nodes, given in the platform's order. It throws an InputError if they cannot run the
  /// workflow.
  using Evaluator = std::function<Score(const std::vector<NodeId>&)>;

  /// The costs must outlive it.
  NodeSets(const Costs& costs, Evaluator evaluator, std::size_t fewest = 1,
           std::size_t most = limits::kNodes);

  const Genes& ranges() const override { return ranges_; }
  Score score(const Genes& genes) override;
  /// Exchanges a node for one that fails less often.
  void make_safer(Genes& genes, Random& random) const override;
  std::vector<NodeId> nodes_of(const Genes& genes) const;

  /// The search of `auto`. It tries every set if the evaluations allow that. Otherwise it starts from the
  /// best nodes by each of several measures, and does a local search around the front.
  void search(const Effort& effort, Front& front);
  /// About as many evaluations as take a second or two. The number is the same on every machine.
  std::uint64_t usual_evaluations() const;

 private:
  const Node& example(std::size_t group) const { return costs_->platform().nodes[groups_[group].front()]; }
  std::vector<Genes> seeds() const;
  /// Adds nodes until every step has enough that can hold it.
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
