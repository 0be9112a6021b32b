#include "planner/engine/state/node_health.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::engine {

void NodeHealth::on_rejoined(NodeId node) {
  nodes_[node].state = NodeState::up;
  nodes_[node].is_blamed = false;
  nodes_[node].streak.clear();
}

void NodeHealth::on_success(std::size_t command, NodeId node) {
  if (have_succeeded_.insert(command).second && next_quarantine_end_ != kNever) {
    for (const NodeId other : nodes_.ids()) {
      if (other != node) blame_if_proven(other);
    }
  }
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

void NodeHealth::blame_if_proven(NodeId node) {
  Record& record = nodes_[node];
  if (record.state != NodeState::quarantined || record.is_blamed) return;
  record.is_blamed = std::ranges::any_of(record.streak, [&](const Failure& failure) {
    return have_succeeded_.contains(failure.command) || failure.command != record.streak.front().command;
  });
  if (record.is_blamed) commands_->emplace_back(QuarantineNode{node, record.streak.size()});
}

std::optional<bool> NodeHealth::clear_others(Failure failure, NodeId node) {
  const bool is_unproven = !have_succeeded_.contains(failure.command);
  const auto is_same = [&](const Failure& other) {
    return other.task == failure.task || (is_unproven && other.command == failure.command);
  };
  for (const NodeId other : nodes_.ids()) {
    if (other == node || std::erase_if(nodes_[other].streak, is_same) == 0) continue;
    if (is_unproven) fail_everywhere_.insert(failure.command);
    if (state(other) != NodeState::quarantined || nodes_[other].streak.size() > 1) return false;
    end_quarantine(other);
    return true;
  }
  return std::nullopt;
}

bool NodeHealth::on_failure(TaskId task, std::size_t command, NodeId node, Seconds now) {
  constexpr std::size_t kLongestStreakKept = 64;
  Record& record = nodes_[node];
  for (Tally* tally : {&all_, static_cast<Tally*>(&record)}) {
    ++tally->attempts;
    ++tally->failures;
  }

  // What fails on two nodes is the likelier cause.
  if (const auto has_changed = clear_others({task, command}, node)) return *has_changed;
  if (fail_everywhere_.contains(command) && !have_succeeded_.contains(command)) return false;
  if (record.streak.size() < kLongestStreakKept &&
      std::ranges::count(record.streak, task, &Failure::task) == 0)
    record.streak.push_back({task, command});
  if (record.state != NodeState::up || !is_at_fault(node)) return false;
  record.state = NodeState::quarantined;
  record.quarantine_time *= 2;
  record.end_quarantine = now + record.quarantine_time;
  next_quarantine_end_ = sooner(next_quarantine_end_, record.end_quarantine);
  blame_if_proven(node);
  return true;
}

/// The node keeps its streak, so one more failure quarantines it again.
void NodeHealth::end_quarantine(NodeId node) {
  nodes_[node].state = NodeState::up;
  if (std::exchange(nodes_[node].is_blamed, false)) commands_->emplace_back(QuarantineNode{node, 0});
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
