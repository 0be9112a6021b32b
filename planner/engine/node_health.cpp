#include "weft/engine/node_health.hpp"

#include <algorithm>
#include <cmath>

namespace weft {

void NodeHealth::on_rejoined(NodeId node) {
  nodes_[node].state = NodeState::up;
  nodes_[node].streak.clear();
}

void NodeHealth::on_success(NodeId node) {
  ++all_.attempts;
  ++nodes_[node].attempts;
  nodes_[node].streak.clear();
}

/// Its streak would be rare at the other nodes' rate of failure, and at least half of the nodes would stay in
/// use.
bool NodeHealth::is_at_fault(NodeId node) const {
  constexpr std::size_t kShortestStreak = 3;
  constexpr double kRare = 0.01;
  const Record& record = nodes_[node];
  const double usual = (all_.failures - record.failures + 0.5) / (all_.attempts - record.attempts + 2);
  if (record.streak.size() < kShortestStreak || std::pow(usual, record.streak.size()) > kRare) return false;
  return std::ranges::count(nodes_, NodeState::set_aside, &Record::state) + 1 <
         std::ranges::count(nodes_, NodeState::up, &Record::state);
}

bool NodeHealth::on_failure(TaskId task, NodeId node, Seconds now) {
  constexpr std::size_t kLongestStreakKept = 64;
  Record& record = nodes_[node];
  for (Tally* tally : {&all_, static_cast<Tally*>(&record)}) {
    ++tally->attempts;
    ++tally->failures;
  }

  // A task that fails on two nodes tells against neither.
  for (const NodeId other : nodes_.ids()) {
    if (other == node || std::erase(nodes_[other].streak, task) == 0) continue;
    if (state(other) != NodeState::set_aside || nodes_[other].streak.size() > 1) return false;
    pardon(other);
    return true;
  }
  if (record.streak.size() < kLongestStreakKept && std::ranges::count(record.streak, task) == 0)
    record.streak.push_back(task);
  if (record.state != NodeState::up || !is_at_fault(node)) return false;
  record.state = NodeState::set_aside;
  record.sentence *= 2;
  record.pardon = now + record.sentence;
  next_pardon_ = sooner(next_pardon_, record.pardon);
  commands_->emplace_back(SetAside{node, record.streak.size()});
  return true;
}

/// Its streak stands, so one more failure sets it aside again.
void NodeHealth::pardon(NodeId node) {
  nodes_[node].state = NodeState::up;
  commands_->emplace_back(SetAside{node, 0});
}

bool NodeHealth::pardon_those_due(Seconds now) {
  if (now < next_pardon_) return false;
  next_pardon_ = kNever;
  for (const NodeId node : nodes_.ids()) {
    if (state(node) != NodeState::set_aside) continue;
    if (nodes_[node].pardon <= now) {
      pardon(node);
    } else {
      next_pardon_ = sooner(next_pardon_, nodes_[node].pardon);
    }
  }
  return true;
}

}  // namespace weft
