#include "planner/tradeoff/cloud_search_space.hpp"

#include <map>

namespace weft {

CloudSearchSpace::CloudSearchSpace(Rental& rental) : rental_(&rental), machines_(rental.task_count()) {
  const PerNode<Node>& nodes = rental.costs().platform().nodes;
  std::map<std::string, std::size_t> by_name;
  for (const NodeId node : nodes.ids()) {
    const auto [entry, is_new] = by_name.try_emplace(nodes[node].cloud, clouds_.size());
    if (is_new) clouds_.emplace_back();
    clouds_[entry->second].push_back(as_gene(index_of(node)));
  }
  std::size_t most_types = 0;
  for (Genes& types : clouds_) {
    std::ranges::stable_sort(types, {}, [&](std::uint16_t type) { return nodes[NodeId{type}].speed; });
    most_types = std::max(most_types, types.size());
  }
  const auto failure_rate = [&](const Genes& types) { return nodes[NodeId{types.back()}].failures_per_hour; };
  for (const Genes& cloud : clouds_) {
    Genes& safer = safer_.emplace_back();
    for (std::size_t other = 0; other < clouds_.size(); ++other) {
      if (failure_rate(clouds_[other]) < failure_rate(cloud)) safer.push_back(as_gene(other));
    }
  }
  for (std::size_t task = 0; task < rental.task_count(); ++task) {
    ranges_.push_back(as_gene(clouds_.size()));
    ranges_.push_back(as_gene(most_types));
  }
}

const Genes& CloudSearchSpace::machines_of(const Genes& genes) {
  for (std::size_t task = 0; task < machines_.size(); ++task) {
    const Genes& types = clouds_[genes[2 * task]];
    std::size_t machine = types[std::min<std::size_t>(genes[(2 * task) + 1], types.size() - 1)];
    const std::span<const Rental::Quote> quotes = rental_->quotes(task);
    // If this type cannot hold the task, take the next one that can.
    while (quotes[machine].run_time == kNever.count()) machine = (machine + 1) % quotes.size();
    machines_[task] = as_gene(machine);
  }
  return machines_;
}

void CloudSearchSpace::make_safer(Genes& genes, Random& random) const {
  const std::size_t task = random.below(machines_.size());
  std::uint16_t& cloud = genes[2 * task];
  std::uint16_t& type = genes[(2 * task) + 1];
  const Genes& safer = safer_[cloud];
  const bool can_be_faster = type + 1U < clouds_[cloud].size();
  if (!safer.empty() && (!can_be_faster || random.below(2) == 0)) {
    cloud = safer[random.below(safer.size())];
  } else if (can_be_faster) {
    ++type;
  }
}

}  // namespace weft
