#include "planner/search/links/link_annealer.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "base/random.hpp"

namespace weft {
namespace {

class LinkAnnealer {
 public:
  LinkAnnealer(const Costs& costs, const TaskClusters& clusters, Assignment start, std::uint64_t seed)
      : costs_(&costs), clusters_(&clusters), model_(costs), current_(std::move(start)), random_(seed) {}

  Assignment run(SearchBudget budget) && {
    // A move of one task changes less in a larger workflow.
    const double hottest = 0.3 / static_cast<double>(costs_->task_count());
    Seconds score = model_.score(current_);
    Seconds least = score;
    Assignment best = current_;
    while (const std::optional<double> used = budget.next_evaluation()) {
      const Seconds limit =
          score * (1 - (hottest * (1 - *used) * (1 - *used) * std::log(1 - random_.fraction())));
      change();
      const Seconds changed = has_changed() ? model_.score(current_, limit) : kNever;
      if (changed == kNever) {
        undo();
        continue;
      }
      score = changed;
      if (score < least) std::tie(least, best) = std::tie(score, current_);
    }
    return best;
  }

 private:
  bool has_changed() const { return !moved_.empty() || shifted_from_ != shifted_to_; }
  TaskId any_task() { return TaskId{random_.below(costs_->task_count())}; }

  void change() {
    moved_.clear();
    shifted_from_ = shifted_to_ = 0;
    // Many draws change nothing, as when a cluster is sent to the node that has it.
    for (int draw = 0; draw < 8 && !has_changed(); ++draw)
      random_.below(5) == 0 ? shift_in_order() : move_cluster();
  }

  void undo() {
    for (const auto& [task, node] : std::views::reverse(moved_)) current_.nodes[task] = node;
    shift(shifted_to_, shifted_from_);
  }

  void move(std::span<const TaskId> tasks, NodeId from, NodeId to) {
    for (const TaskId task : tasks) {
      if (current_.nodes[task] != from || !costs_->can_run(task, to)) continue;
      moved_.emplace_back(task, from);
      current_.nodes[task] = to;
    }
  }

  void move_cluster() {
    const TaskId task = any_task();
    const std::size_t level = random_.below(2) == 0 ? 0 : random_.below(clusters_->level_count());
    const std::span<const TaskId> cluster = clusters_->cluster_of(task, level);
    const auto partners = clusters_->partners_of(cluster[random_.below(cluster.size())]);
    const std::uint32_t choice = random_.below(10);
    const TaskId other =
        choice < 4 && !partners.empty() ? partners[random_.below(partners.size())].first : any_task();
    const NodeId from = current_.nodes[task];
    const NodeId to = choice < 8 ? current_.nodes[other] : NodeId{random_.below(costs_->node_count())};
    if (from == to) return;
    if (choice == 6 || choice == 7) move(clusters_->cluster_of(other, level), to, from);
    move(cluster, from, to);
  }

  void shift(std::size_t from, std::size_t to) {
    const auto at = [&](std::size_t position) {
      return current_.order.begin() + static_cast<std::ptrdiff_t>(position);
    };
    from < to ? std::rotate(at(from), at(from + 1), at(to + 1)) : std::rotate(at(to), at(from), at(from + 1));
  }

  /// Moves a task to another place between its last parent and its first child.
  void shift_in_order() {
    const Graph& graph = costs_->graph();
    const std::vector<TaskId>& order = current_.order;
    const std::size_t from = random_.below(order.size());
    is_related_.assign(order.size(), false);
    for (const Edge& edge : graph.parents(order[from])) is_related_[index_of(edge.parent)] = true;
    for (const Arc arc : graph.children(order[from])) is_related_[index_of(arc.child)] = true;
    std::size_t first = from;
    std::size_t last = from;
    while (first > 0 && !is_related_[index_of(order[first - 1])]) --first;
    while (last + 1 < order.size() && !is_related_[index_of(order[last + 1])]) ++last;
    shifted_from_ = from;
    shifted_to_ = first + random_.below(last - first + 1);
    shift(shifted_from_, shifted_to_);
  }

  const Costs* costs_;
  const TaskClusters* clusters_;
  LinkModel model_;
  Assignment current_;
  Random random_;
  std::vector<bool> is_related_;
  // These undo the last change.
  std::vector<std::pair<TaskId, NodeId>> moved_;
  std::size_t shifted_from_ = 0;
  std::size_t shifted_to_ = 0;
};

}  // namespace

Assignment anneal_with_links(const Costs& costs, const TaskClusters& clusters, Assignment start,
                             std::uint64_t seed, SearchBudget budget) {
  return LinkAnnealer(costs, clusters, std::move(start), seed).run(budget);
}

}  // namespace weft
