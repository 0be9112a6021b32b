#include "runtime/fleet/agent_sessions.hpp"

#include <utility>

namespace weft {

NodeId AgentSessions::add_node(const std::string& name) {
  if (has_node(name)) throw std::invalid_argument("the run has a node named " + name + " already");
  const NodeId node = add_vacancy();
  reassign(node, name);
  return node;
}

NodeId AgentSessions::add_vacancy() {
  known_.add({});
  return members_.add({});
}

void AgentSessions::reassign(NodeId node, const std::string& name) {
  by_name_.erase(members_[node].name);
  members_[node] = {name};
  known_[node] = {};
  with_output_.erase(node);
  std::erase_if(events_, [&](const AgentEvent& event) { return node_of(event) == node; });
  if (!name.empty()) by_name_.emplace(name, node);
}

std::optional<NodeId> AgentSessions::receive(const wire::Envelope& envelope, Seconds now) {
  detect_suspension(now);
  const auto named = by_name_.find(envelope.node());
  if (named == by_name_.end()) return std::nullopt;
  const NodeId node = named->second;
  Member& member = members_[node];
  if (envelope.has_left()) member.ended.insert(envelope.process());
  const bool is_other_process = envelope.process() != member.process;
  if (is_other_process && member.state == SessionState::joined) return std::nullopt;

  std::uint32_t& incarnation = member.incarnations[envelope.process()];
  if (envelope.incarnation() > incarnation) {
    // An agent begins a new incarnation only after it has ended the attempts that have no patience.
    const bool was_suspended = resumed_at_ && now - *resumed_at_ < timing_.silence();
    lose(node, was_suspended ? "the coordinator was suspended" : "its agent was cut off", was_suspended);
    incarnation = envelope.incarnation();
    member.process = envelope.process();
    member.state = SessionState::joining;
  } else if (is_other_process || envelope.incarnation() < incarnation) {
    return std::nullopt;
  }
  with_output_.insert(node);
  member.needs_answer |= envelope.sequence() == 0;
  // The incarnation is in the middle of a conversation with an earlier coordinator.
  if (envelope.coordinator() != 0 && envelope.coordinator() != coordinator_)
    lose(node, "it has another coordinator");
  if (member.state == SessionState::none) return node;
  member.last_received = now;
  if (const auto bytes = member.channel.receive(envelope)) deliver(node, *bytes);
  return node;
}

void AgentSessions::deliver(NodeId node, const std::string& bytes) {
  Member& member = members_[node];
  wire::FromAgent message;
  if (!message.ParseFromString(bytes)) return;
  if (member.state == SessionState::joined) {
    events_.emplace_back(AgentReport{node, std::move(message)});
  } else if (message.has_hello()) {
    member.state = SessionState::joined;
    ++member.untaken_joinings;
    const bool kept_files = std::exchange(member.last_joined, member.process) == member.process;
    events_.emplace_back(AgentJoined{node, message.hello(), kept_files});
  }
}

/// A job that was suspended must not wake to find every node lost, so a long gap restarts all timeouts.
void AgentSessions::detect_suspension(Seconds now) {
  if (!checked_at_ || now - *checked_at_ <= timing_.lease() / 2) return;
  checked_at_ = resumed_at_ = began_at_ = now;
  for (Member& member : members_) {
    member.last_received = now;
    member.lease_ends.clear();
  }
}

void AgentSessions::check(Seconds now) {
  detect_suspension(now);
  if (checked_at_ && now - *checked_at_ < timing_.beat() / 4) return;
  checked_at_ = now;
  if (!began_at_) began_at_ = now;
  for (const NodeId node : members_.ids()) {
    const Member& member = members_[node];
    if (member.state != SessionState::none && now - member.last_received >= timing_.silence())
      lose(node, "its agent was silent for " + to_text(timing_.silence()));
  }
}

void AgentSessions::lose(NodeId node, std::string why, bool is_blameless) {
  Member& member = members_[node];
  if (std::exchange(member.state, SessionState::none) == SessionState::joined) {
    events_.emplace_back(AgentLost{node, std::move(why), is_blameless});
    member.lease_ends[member.process] = member.last_received + timing_.silence();
  }
  member.channel = {};
}

void AgentSessions::on_ended(NodeId node, std::string why, bool is_blameless) {
  Member& member = members_[node];
  member.ended.insert(member.process);
  lose(node, std::move(why), is_blameless);
}

void AgentSessions::lose_those_that_left() {
  for (const NodeId node : members_.ids()) {
    if (members_[node].ended.contains(members_[node].process)) lose(node, "its agent ended");
  }
}

Seconds AgentSessions::overdue(NodeId node, std::uint64_t process) const {
  const Member& member = members_[node];
  if (!checked_at_ || !began_at_ || (member.state == SessionState::joined && member.process == process))
    return -kNever;
  if (member.ended.contains(process)) return kNever;
  const auto end = member.lease_ends.find(process);
  return *checked_at_ - (end == member.lease_ends.end() ? *began_at_ + timing_.silence() : end->second);
}

void AgentSessions::post(NodeId node, const wire::ToAgent& message) {
  Member& member = members_[node];
  if (member.state != SessionState::joined || member.untaken_joinings > 0) return;
  member.channel.post(message);
  with_output_.insert(node);
}

std::vector<std::pair<NodeId, wire::Envelope>> AgentSessions::take_due(Seconds now) {
  std::vector<std::pair<NodeId, wire::Envelope>> due;
  for (const NodeId node : std::exchange(with_output_, {})) {
    Member& member = members_[node];
    for (wire::Envelope& envelope : member.channel.take_due(now, std::exchange(member.needs_answer, false))) {
      envelope.set_process(member.process);
      envelope.set_coordinator(coordinator_);
      envelope.set_incarnation(member.incarnations[member.process]);
      envelope.set_dismisses(member.state == SessionState::none);
      due.emplace_back(node, std::move(envelope));
    }
  }
  return due;
}

std::optional<AgentEvent> AgentSessions::take_event() {
  if (events_.empty()) return std::nullopt;
  AgentEvent event = std::move(events_.front());
  events_.pop_front();
  if (const auto* joined = std::get_if<AgentJoined>(&event)) {
    --members_[joined->node].untaken_joinings;
    known_[joined->node] = {true, joined->hello};
  } else if (const auto* lost = std::get_if<AgentLost>(&event)) {
    known_[lost->node].is_up = false;
  }
  return event;
}

}  // namespace weft
