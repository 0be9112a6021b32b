#include "runtime/fleet/fleet.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include <spdlog/spdlog.h>

#include "base/hostlist.hpp"

namespace weft {
namespace {

std::string stop_reason(int signal) {
  if (signal == SIGINT) return "stopped by Ctrl-C";
  if (signal == SIGTERM) return "stopped by SIGTERM: a cancel, or the job's time limit";
  return "stopped by " + os::signal_name(signal);
}

wire::Bootstrap bootstrap_for(const wire::Transport& transport, const wire::Listener& listener,
                              const wire::Listening& listening, wire::Timing timing,
                              const std::optional<wire::RunPlaces>& run) {
  wire::Bootstrap bootstrap;
  bootstrap.set_secret_key(transport.key().secret);
  *bootstrap.mutable_coordinator() = listener.endpoint();
  *bootstrap.mutable_listening() = listening;
  bootstrap.set_node_timeout_seconds(timing.node_timeout.count());
  if (run) *bootstrap.mutable_run() = *run;
  return bootstrap;
}

}  // namespace

StopRequested::StopRequested(int signal) : std::runtime_error(stop_reason(signal)) {}

Fleet::Fleet(Launch launch, const std::optional<wire::RunPlaces>& run, wire::Timing timing,
             os::SignalQueue& signals)
    : is_local_(launch.is_local),
      handover_(launch.handover),
      inherited_(handover_ == nullptr ? Handover{.epoch = 1} : *handover_),
      listening_(is_local_ ? wire::on_loopback() : launch.ports),
      timing_(timing),
      signals_(&signals),
      transport_(inherited_.has_agents() ? wire::RunKey::from_secret(inherited_.secret_key.data())
                                         : wire::RunKey::generate()),
      listener_(transport_, listening_, inherited_.port),
      launchers_(bootstrap_for(transport_, listener_, listening_, timing, run)),
      sessions_(timing, static_cast<std::uint32_t>(inherited_.epoch)),
      launch_(std::move(launch)),
      backup_heartbeat_(timing.beat(), wire::Timing::kMostBeatsAway, [this] { exchange_envelopes(); }) {
  spdlog::info("listening on port {} for {}", listener_.endpoint().port(), counted(size(), "agent"));
  if (handover_ != nullptr) {
    std::ranges::copy(transport_.key().secret, handover_->secret_key.begin());
    handover_->port = listener_.endpoint().port();
  }
  std::vector<NodeId> bare;
  {
    const auto lock = backup_heartbeat_.take_over();
    for (const std::string& node : launch_.nodes) {
      bare.push_back(sessions_.add_node(node));
      nodes_.add({node});
    }
  }
  if (inherited_.has_agents()) bare = await_returns();
  launch_on(bare);
  if (!bare.empty()) await_hellos();
  splits_left_ = 0;
}

bool Fleet::any_node(const std::function<bool(NodeId)>& holds) const {
  return std::ranges::any_of(launch_.nodes,
                             [&](const std::string& any) { return holds(sessions_.node_named(any)); });
}

std::vector<NodeId> Fleet::await_returns() {
  std::vector<NodeId> awaited;
  for (const NodeId node : nodes()) {
    if (!launch_.doubtful.contains(name(node))) awaited.push_back(node);
  }
  if (listener_.endpoint().port() == inherited_.port) await(awaited);
  std::vector<NodeId> absent;
  for (const NodeId node : nodes()) {
    if (!is_up(node)) absent.push_back(node);
  }
  // They count as lost. A new agent would shut out an old one that may yet return with its tasks.
  if (inherited_.has_tasks() && absent.size() < size()) absent.clear();
  return absent;
}

void Fleet::send_agents_away() try {
  // This is longer than an agent gives its tasks to end.
  constexpr Seconds kLongestWait{15};
  wire::ToAgent message;
  message.mutable_leave();
  for (const NodeId node : nodes()) send(node, message);
  {
    const auto lock = backup_heartbeat_.take_over();
    is_stopping_ = true;
  }
  for (const os::Stopwatch watch;
       watch.elapsed() < kLongestWait && any_node([&](NodeId node) { return is_up(node); });) {
    const auto event = next_event(timing_.beat() / 10);
    if (event && std::holds_alternative<AgentJoined>(*event))
      send(std::get<AgentJoined>(*event).node, message);
  }
} catch (const std::exception& failure) {
  spdlog::warn("not waiting for the agents to exit: {}", failure.what());
}

Seconds Fleet::overdue(NodeId node, std::uint64_t process) {
  const auto lock = backup_heartbeat_.take_over();
  return sessions_.overdue(node, process);
}

Fleet::~Fleet() {
  if (handover_ != nullptr) *handover_ = {.epoch = handover_->epoch};
  for (const NodeId node : nodes()) {
    if (!is_up(node)) launchers_.expect_no_clean_end();
  }
  if (inherited_.has_agents()) send_agents_away();
}

void Fleet::add_vacancies(std::size_t count) {
  const auto lock = backup_heartbeat_.take_over();
  for (; count > 0; --count) {
    sessions_.add_vacancy();
    nodes_.add({});
  }
}

void Fleet::expect(NodeId node, const std::string& alias) {
  const auto lock = backup_heartbeat_.take_over();
  sessions_.reassign(node, alias);
  nodes_[node] = {alias};
}

void Fleet::await(const std::vector<NodeId>& nodes) {
  const auto is_absent = [&](NodeId node) { return !is_up(node); };
  for (const os::Stopwatch watch;
       watch.elapsed() < timing_.node_timeout && std::ranges::any_of(nodes, is_absent);)
    next_event(timing_.beat() / 10);
}

void Fleet::on_ended(NodeId node, const std::string& why, bool is_blameless) {
  const auto lock = backup_heartbeat_.take_over();
  exchange_envelopes();
  sessions_.on_ended(node, why, is_blameless);
}

void Fleet::dismiss(NodeId node) {
  wire::ToAgent message;
  message.mutable_leave()->set_expects_no_answer(true);
  send(node, message);
  expect(node, "");
}

void Fleet::launch_on(const std::vector<NodeId>& nodes) {
  std::vector<NodeId> together;
  for (const NodeId node : nodes) {
    if (is_local_ || launch_.doubtful.contains(name(node))) {
      start_agents({node});
    } else {
      together.push_back(node);
    }
  }
  if (!together.empty()) start_agents(together);
}

void Fleet::start_agents(const std::vector<NodeId>& nodes) {
  std::map<bool, std::vector<NodeId>> by_kind;
  for (const NodeId node : nodes) by_kind[launch_.with_gpus.contains(name(node))].push_back(node);
  for (const auto& [kind, alike] : by_kind) launchers_.start(launch_.command_for(alike), alike);
}

std::vector<NodeId> Fleet::awaited_nodes() const {
  std::vector<NodeId> awaited;
  for (const NodeId node : nodes()) {
    if (!is_up(node) && failure(node).empty() && !has_launcher_ended(node)) awaited.push_back(node);
  }
  return awaited;
}

/// An agent that is blocked says so within seconds. So a node that says nothing has no agent yet, and Slurm
/// may be running a prolog there.
void Fleet::await_hellos() {
  constexpr Seconds kLongestProlog{300};
  constexpr Seconds kSlow{10};
  bool has_told = false;
  bool has_retried = false;
  os::Stopwatch since_last;
  for (std::vector<NodeId> awaited; !(awaited = awaited_nodes()).empty();) {
    const Seconds waited = since_last.elapsed();
    if (waited > kLongestProlog) break;
    if (waited > kSlow && !std::exchange(has_told, true)) {
      std::vector<std::string> names;
      names.reserve(awaited.size());
      for (const NodeId node : awaited) names.push_back(name(node));
      launch_.on_slow_start(names);
    }
    if (waited > timing_.node_timeout * 2 && awaited.size() < size() && !std::exchange(has_retried, true)) {
      if (is_local_) break;
      // A step outlives an agent that died without a word. A step for these nodes alone ends if that happens
      // again, and otherwise waits for the same prolog.
      start_agents(awaited);
    }
    if (next_event(timing_.beat() / 10)) since_last.restart();
  }
  if (any_node([&](NodeId node) { return is_up(node); })) return;
  const auto failed = std::ranges::find_if(nodes_, [](const FleetNode& any) { return !any.failure.empty(); });
  throw std::runtime_error(fmt::format(
      "no agent started on {}; {}", compress_hostlist(launch_.nodes),
      failed != nodes_.end() ? failed->name + ": " + failed->failure
                             : "if no message above or in its log says why, check that it sees the weft "
                               "program and the run folder at the same paths"));
}

void Fleet::note_failures() {
  for (wire::AgentFailure& failure : launchers_.take_failures()) {
    spdlog::warn("the agent on {} ended: {}", failure.node, failure.why);
    if (sessions_.has_node(failure.node))
      nodes_[sessions_.node_named(failure.node)].failure = std::move(failure.why);
  }
}

void Fleet::send_due() {
  for (const auto& [node, envelope] : sessions_.take_due(os::steady_now()))
    listener_.send(nodes_[node].peer, envelope);
}

void Fleet::exchange_envelopes() {
  wire::Envelope envelope;
  while (auto peer = listener_.receive(envelope)) {
    if (const auto node = sessions_.receive(envelope, os::steady_now()))
      nodes_[*node].peer = std::move(*peer);
  }
  sessions_.check(os::steady_now());
  send_due();
  if (is_stopping_) sessions_.lose_those_that_left();
}

/// srun ends its whole step if it cannot reach one node. No task has started yet, so those agents can be
/// given up at once.
void Fleet::launch_in_halves(const std::vector<NodeId>& failed) {
  --splits_left_;
  exchange_envelopes();
  for (const NodeId node : failed) sessions_.lose(node, "its step failed to start");
  const auto middle = failed.begin() + (std::ssize(failed) / 2);
  for (const std::vector<NodeId>& half :
       {std::vector(failed.begin(), middle), std::vector(middle, failed.end())})
    start_agents(half);
}

void Fleet::check_signals() {
  const auto stop = signals_->take_stop_request();
  is_stopping_ |= stop.has_value();
  while (const auto ended = launchers_.reap()) {
    note_failures();
    const bool is_explained =
        std::ranges::none_of(*ended, [&](NodeId node) { return failure(node).empty(); });
    if (ended->size() > 1 && splits_left_ > 0 && !is_stopping_ && !is_explained) {
      launch_in_halves(*ended);
      continue;
    }
    unlaunched_.insert(ended->begin(), ended->end());
    // Agents on other hosts may outlive it, and only their silence proves their tasks gone.
    if (!is_local_) continue;
    exchange_envelopes();
    for (const NodeId node : *ended) sessions_.on_ended(node, "its agent ended");
  }
  if (is_stopping_) exchange_envelopes();
  for (const NodeId node : is_stopping_ ? unlaunched_ : std::set<NodeId>())
    sessions_.lose(node, "its agent ended");
  if (stop) throw StopRequested(*stop);
}

void Fleet::send(NodeId node, const wire::ToAgent& message) {
  const auto lock = backup_heartbeat_.take_over();
  sessions_.post(node, message);
  send_due();
}

void Fleet::give_back(const std::vector<NodeId>& nodes) {
  wire::ToAgent message;
  message.mutable_leave();
  for (const NodeId node : nodes) send(node, message);
  launchers_.expect_no_clean_end();
  // Slurm kills what is left there, and an agent should clear its disk first.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  launch_.give_back(nodes);
}

std::optional<AgentEvent> Fleet::event_at_hand() {
  const auto lock = backup_heartbeat_.take_over();
  auto event = sessions_.take_event();
  if (const auto* joined = event ? std::get_if<AgentJoined>(&*event) : nullptr) {
    spdlog::info("{} joined: pid {}, {}; {}", name(joined->node), joined->hello.pid(),
                 counted(joined->hello.cores(), "core"), joined->hello.topology());
    unlaunched_.erase(joined->node);
    nodes_[joined->node].failure.clear();
  }
  return event;
}

std::optional<AgentEvent> Fleet::next_event(Seconds timeout) {
  const os::Stopwatch watch;
  auto lock = backup_heartbeat_.take_over();
  do {
    const Seconds wait =
        sessions_.has_event() ? Seconds{0} : sooner(timeout - watch.elapsed(), timing_.beat() / 4);
    const std::array descriptors{signals_->descriptor(), launchers_.output_descriptor()};
    if (!wire::wait_for_input({listener_.socket()}, descriptors, wait).empty()) {
      note_failures();
      check_signals();
    }
    exchange_envelopes();
  } while (!sessions_.has_event() && watch.elapsed() < timeout);
  lock.unlock();
  return event_at_hand();
}

}  // namespace weft
