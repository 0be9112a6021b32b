#include "weft/coordinator/fleet.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <spdlog/spdlog.h>

#include "weft/model/hostlist.hpp"

namespace weft {
namespace {

constexpr Seconds kHeartbeat{1};
/// Counted in beats, not time, so that a suspended job does not wake to find every node lost.
constexpr int kMostSilentBeats = 60;
/// Slurm may run a prolog or boot a node first.
constexpr Seconds kHelloPatience{300};

std::string stop_reason(int signal) {
  if (signal == SIGINT) return "stopped by Ctrl-C";
  if (signal == SIGTERM) return "stopped by SIGTERM: a cancel, or the job's time limit";
  return "stopped by " + os::signal_name(signal);
}

}  // namespace

StopRequested::StopRequested(int signal) : std::runtime_error(stop_reason(signal)) {}

Fleet::Fleet(const Launch& launch, const std::optional<wire::RunPlaces>& run, os::SignalQueue& signals)
    : signals_(&signals), transport_(wire::RunKey::generate()), listener_(transport_, launch.loopback_only) {
  for (const std::string& name : launch.nodes) agents_.add({.name = name});
  wire::Bootstrap bootstrap;
  bootstrap.set_secret_key(transport_.key().secret);
  *bootstrap.mutable_coordinator() = listener_.endpoint();
  bootstrap.set_loopback_only(launch.loopback_only);
  if (run) *bootstrap.mutable_run() = *run;
  spdlog::info("listening on port {} for {}", listener_.endpoint().port(), counted(size(), "agent"));
  for (const os::Arguments& command : launch.commands) launchers_.start(command, bootstrap);
  await_hellos();
}

void Fleet::await_hellos() {
  for (const os::Stopwatch watch; by_peer_.size() < size();) {
    if (!events_.empty() || launcher_ended_ || watch.elapsed() > kHelloPatience) {
      std::vector<std::string> absent;
      for (const Agent& agent : agents_) {
        if (agent.peer.empty()) absent.push_back(agent.name);
      }
      throw std::runtime_error(fmt::format(
          "no agent started on {}; if no message above or in its log says why, check that it sees the weft "
          "program and the run folder at the same paths, and reaches this host over TCP",
          compress_hostlist(absent)));
    }
    wire::wait_for_input({listener_.socket()}, std::array{signals_->descriptor()}, kHeartbeat);
    check_signals();
    receive_reports();
  }
}

void Fleet::welcome(const wire::Peer& peer, const wire::Hello& hello) {
  const auto agent = std::ranges::find(agents_, hello.node(), &Agent::name);
  if (agent == agents_.end() || agent->hello.pid() != 0) {
    spdlog::warn("ignoring an unexpected agent named {}", hello.node());
    return;
  }
  spdlog::info("{} joined: pid {}, {}; {}", hello.node(), hello.pid(), counted(hello.cores(), "core"),
               hello.topology());
  agent->hello = hello;
  agent->peer = peer;
  by_peer_.emplace(peer, static_cast<NodeId>(agent - agents_.begin()));
}

void Fleet::receive_reports() {
  wire::FromAgent message;
  while (const auto peer = listener_.receive(message)) {
    if (const auto known = by_peer_.find(*peer); known != by_peer_.end()) {
      agents_[known->second].silent_beats = 0;
      if (!message.has_heartbeat())
        events_.emplace_back(AgentReport{known->second, std::exchange(message, {})});
    } else if (message.has_hello()) {
      welcome(*peer, message.hello());
    }
  }
}

void Fleet::check_signals() {
  const auto stop = signals_->take_stop_request();
  while (const auto exit = launchers_.reap()) {
    spdlog::info("launcher {} ended with status {}", exit->pid, exit->code);
    launcher_ended_ = true;
  }
  if (stop) throw StopRequested(*stop);
}

void Fleet::lose(NodeId node, std::string why) {
  spdlog::warn("lost {}: {}", agents_[node].name, why);
  by_peer_.erase(std::exchange(agents_[node].peer, {}));
  events_.emplace_back(AgentLost{node, std::move(why)});
}

void Fleet::send(NodeId node, const wire::ToAgent& message) {
  const wire::Peer& peer = agents_[node].peer;
  if (!peer.empty() && !listener_.send(peer, message)) lose(node, "its agent ended, or its connection broke");
}

void Fleet::exchange_heartbeats() {
  if (since_heartbeat_.elapsed() < kHeartbeat) return;
  since_heartbeat_.restart();
  wire::ToAgent heartbeat;
  heartbeat.mutable_heartbeat();
  for (const NodeId node : nodes()) {
    if (!agents_[node].peer.empty() && ++agents_[node].silent_beats > kMostSilentBeats) {
      lose(node, fmt::format("its agent was silent for {}", to_text(kHeartbeat * kMostSilentBeats)));
    }
    send(node, heartbeat);
  }
}

void Fleet::await_stop_request(Seconds timeout) {
  check_signals();
  for (const os::Stopwatch watch; watch.elapsed() < timeout;) {
    wire::wait_for_input({}, std::array{signals_->descriptor()}, timeout - watch.elapsed());
    check_signals();
  }
}

std::optional<Fleet::Event> Fleet::next_event(Seconds timeout) {
  for (const os::Stopwatch watch; events_.empty();) {
    const Seconds wait = std::min(timeout - watch.elapsed(), kHeartbeat - since_heartbeat_.elapsed());
    if (!wire::wait_for_input({listener_.socket()}, std::array{signals_->descriptor()}, wait).empty())
      check_signals();
    receive_reports();
    exchange_heartbeats();
    if (events_.empty() && watch.elapsed() >= timeout) return std::nullopt;
  }
  Event event = std::move(events_.front());
  events_.pop_front();
  return event;
}

}  // namespace weft
