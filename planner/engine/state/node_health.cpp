#include "planner/engine/state/node_health.hpp"

#include <algorithm>
#include <cmath>

namespace weft::engine {

void NodeHealth::on_rejoined(NodeId node) {
  nodes_[node].state = NodeState::up;
  nodes_[node].streak.clear();
}

void NodeHealth::on_success(NodeId node) {
  ++all_.attempts;
  ++nodes_[node].attempts;
  nodes_[node].streak.clear();
}

/// A node is at fault if its streak would be rare at the other nodes' rate of failure. At least half of the
/// nodes must stay in use.
bool NodeHealth::is_at_fault(NodeId node) const {
  constexpr std::size_t kShortestStreak = 3;
  constexpr double kRare = 0.01;
  const Record& record = nodes_[node];
  const double usual = (all_.failures - record.failures + 0.5) / (all_.attempts - record.attempts + 2);
  if (record.streak.size() < kShortestStreak || std::pow(usual, record.streak.size()) > kRare) return false;
  return std::ranges::count(nodes_, NodeState::quarantined, &Record::state) + 1 <
         std::ranges::count(nodes_, NodeState::up, &Record::state);
}

bool NodeHealth::on_failure(TaskId task, NodeId node, Seconds now) {
  constexpr std::size_t kLongestStreakKept = 64;
  Record& record = nodes_[node];
  for (Tally* tally : {&all_, static_cast<Tally*>(&record)}) {
    ++tally->attempts;
    ++tally->failures;
  }

  // If a task fails on two nodes, the task is the likelier cause.
  for (const NodeId other : nodes_.ids()) {
    if (other == node || std::erase(nodes_[other].streak, task) == 0) continue;
    if (state(other) != NodeState::quarantined || nodes_[other].streak.size() > 1) return false;
    end_quarantine(other);
    return true;
  }
  if (record.streak.size() < kLongestStreakKept && std::ranges::count(record.streak, task) == 0)
    record.streak.push_back(task);
  if (record.state != NodeState::up || !is_at_fault(node)) return false;
  record.state = NodeState::quarantined;
  record.quarantine_time *= 2;
  record.end_quarantine = now + record.quarantine_time;
  next_quarantine_end_ = sooner(next_quarantine_end_, record.end_quarantine);
  commands_->emplace_back(QuarantineNode{node, record.streak.size()});
  return true;
}

/// The node keeps its streak, so one more failure quarantines it again.
void NodeHealth::end_quarantine(NodeId node) {
  nodes_[node].state = NodeState::up;
  commands_->emplace_back(QuarantineNode{node, 0});
}

bool NodeHealth::end_quarantines_due(Seconds now) {
  if (now < next_quarantine_end_) return false;
  next_quarantine_end_ = kNever;
  for (const NodeId node : nodes_.ids()) {
    if (state(node) != NodeState::quarantined) continue;
    if (nodes_[node].end_quarantine <= now) {
      end_quarantine(node);
    } else {
      next_quarantine_end_ = sooner(next_quarantine_end_, nodes_[node].end_quarantine);
    }
  }
  return true;
}

}  // namespace weft::engine
