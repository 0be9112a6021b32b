#include "bench/planner/backlog_rule.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/random.hpp"
#include "planner/schedulers/ranks.hpp"

namespace weft::bench {
namespace {

class BacklogRun {
 public:
  BacklogRun(const Costs& costs, const PerTask<Seconds>& times, const BacklogRule& rule)
      : costs_(&costs),
        times_(&times),
        rule_(&rule),
        ranks_(upward_ranks(costs)),
        random_(~rule.seed),
        parents_left_(costs.task_count()),
        children_(costs.task_count()),
        nodes_{{0, {rule.node}}} {
    for (const TaskId task : costs.tasks()) {
      for (const TaskId parent : costs.graph().awaited_by(task)) {
        children_[parent].push_back(task);
        ++parents_left_[task];
      }
      if (parents_left_[task] == 0) ready_.emplace(-ranks_[task], task);
    }
  }

  Usage run() {
    for (start_tasks(); !ready_.empty() || !running_.empty(); start_tasks()) {
      follow_backlog();
      Seconds next = queued_.empty() ? kNever : *queued_.begin();
      if (!running_.empty()) next = sooner(next, running_.begin()->first);
      for (const auto& [id, node] : nodes_) next = sooner(next, node.leaves);
      usage_.node_time += (next - usage_.makespan) * nodes_.size();
      usage_.makespan = next;
      take_events();
    }
    return usage_;
  }

 private:
  struct Held {
    Resources free;
    Seconds leaves = kNever;
  };

  void start_tasks() {
    std::erase_if(ready_, [&](const auto& entry) {
      const Resources& needs = costs_->needs(entry.second);
      const auto node =
          std::ranges::find_if(nodes_, [&](const auto& any) { return any.second.free.covers(needs); });
      if (node == nodes_.end()) return false;
      node->second.free -= needs;
      node->second.leaves = kNever;
      running_.emplace(usage_.makespan + (*times_)[entry.second], std::pair(entry.second, node->first));
      return true;
    });
    for (auto& [id, node] : nodes_) {
      if (id > 0 && node.free == rule_->node)
        node.leaves = sooner(node.leaves, usage_.makespan + rule_->idle_timeout);
    }
    std::erase_if(nodes_, [&](const auto& entry) { return entry.second.leaves <= usage_.makespan; });
  }

  void follow_backlog() {
    double wanted = 0;
    for (const auto& [rank, task] : ready_) wanted += 1.0 / count_fitting(costs_->needs(task), rule_->node);
    if (ready_.empty()) queued_.clear();
    while (static_cast<double>(queued_.size()) < wanted &&
           std::ssize(nodes_) + std::ssize(queued_) < rule_->most_nodes)
      queued_.insert(usage_.makespan + (rule_->wait * std::exp(rule_->wait_noise * random_.normal())));
  }

  void take_events() {
    for (; !queued_.empty() && *queued_.begin() <= usage_.makespan; queued_.erase(queued_.begin()))
      nodes_[++last_node_] = {rule_->node};
    for (; !running_.empty() && running_.begin()->first <= usage_.makespan;
         running_.erase(running_.begin())) {
      const auto [task, node] = running_.begin()->second;
      nodes_.at(node).free += costs_->needs(task);
      for (const TaskId child : children_[task]) {
        if (--parents_left_[child] == 0) ready_.emplace(-ranks_[child], child);
      }
    }
  }

  const Costs* costs_;
  const PerTask<Seconds>* times_;
  const BacklogRule* rule_;
  PerTask<Seconds> ranks_;
  Random random_;
  PerTask<int> parents_left_;
  PerTask<std::vector<TaskId>> children_;
  std::set<std::pair<Seconds, TaskId>> ready_;
  /// By their ends, the tasks and their nodes.
  std::multimap<Seconds, std::pair<TaskId, int>> running_;
  std::multiset<Seconds> queued_;
  std::map<int, Held> nodes_;
  int last_node_ = 0;
  Usage usage_;
};

}  // namespace

Usage simulate_backlog_rule(const Costs& costs, const PerTask<Seconds>& times, const BacklogRule& rule) {
  return BacklogRun(costs, times, rule).run();
}

}  // namespace weft::bench
