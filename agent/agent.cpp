#include "weft/agent/agent.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "weft/agent/link_probe.hpp"
#include "weft/agent/speed_kernel.hpp"
#include "weft/agent/task_runner.hpp"
#include "weft/courier/courier.hpp"
#include "weft/os/logging.hpp"
#include "weft/os/signals.hpp"
#include "weft/wire/bootstrap.hpp"

namespace weft {
namespace {

constexpr wire::Timeout kBeatInterval{1};
constexpr wire::Timeout kCoordinatorPatience{60};
/// While it has other tasks to go on with, an agent gathers reports for this long at most.
constexpr wire::Timeout kLongestReportDelay{0.01};

wire::Caller call_coordinator(wire::Transport& transport, const wire::Endpoint& endpoint) {
  auto caller = wire::Caller::connect(transport, endpoint, kCoordinatorPatience);
  if (!caller) {
    throw std::runtime_error(fmt::format("cannot reach the coordinator on TCP port {} of {}", endpoint.port(),
                                         fmt::format("{}", fmt::join(endpoint.hosts(), ", "))));
  }
  return std::move(*caller);
}

class Agent {
 public:
  Agent(const Grant& grant, const wire::Bootstrap& bootstrap)
      : transport_(wire::RunKey::from_secret(bootstrap.secret_key())),
        peers_(transport_, bootstrap.loopback_only()),
        coordinator_(call_coordinator(transport_, bootstrap.coordinator())) {
    if (bootstrap.has_run()) {
      const wire::RunPlaces& places = bootstrap.run();
      const bool binds = grant.exclusive_cores && std::ssize(topology_.cpus()) == grant.cores;
      spdlog::info("{} cores granted; tasks are {}bound to them", grant.cores, binds ? "" : "not ");
      if (grant.exclusive_cores && std::ssize(topology_.cpus()) < grant.cores) {
        spdlog::warn("this agent may run on only {} CPUs, which its tasks will share",
                     topology_.cpus().size());
      }
      tasks_.emplace(grant.node, places,
                     places.local_parent().empty() ? grant.scratch.native() : places.local_parent(),
                     CorePool(topology_, binds));
      courier_.emplace(transport_, bootstrap.loopback_only(), tasks_->local_folder());
    }
    say_hello(grant);
  }

  void serve() {
    while (!leaving_ || (tasks_ && !tasks_->idle())) {
      const std::vector<int> readable = wait();
      if (const auto signal = signals_.take_stop_request()) leave(os::signal_name(*signal));
      if (std::ranges::count(readable, STDIN_FILENO) > 0) leave("the coordinator is done");
      if (tasks_) tasks_->advance(readable, *unsent_.mutable_reports());
      report_if_due();
      for (wire::ToAgent message; coordinator_.receive(message);) obey(message);
      if (!has_orders_) answer_link_probes(peers_);
      if (since_beat_.elapsed() >= kBeatInterval) send_heartbeat();
    }
  }

 private:
  void say_hello(const Grant& grant) {
    wire::FromAgent message;
    wire::Hello& hello = *message.mutable_hello();
    hello.set_node(grant.node);
    hello.set_pid(getpid());
    hello.set_cores(grant.cores);
    hello.set_memory_bytes(grant.memory_bytes.value_or(topology_.memory_bytes()));
    hello.set_topology(topology_.describe());
    *hello.mutable_peer_endpoint() = peers_.endpoint();
    if (courier_) *hello.mutable_courier_endpoint() = courier_->endpoint();
    send(message);
  }

  std::vector<int> wait() {
    std::vector<int> descriptors = tasks_ ? tasks_->descriptors() : std::vector<int>();
    descriptors.push_back(signals_.descriptor());
    if (!leaving_) descriptors.push_back(STDIN_FILENO);
    if (courier_) descriptors.push_back(courier_->descriptor());
    std::vector<zmq::socket_ref> sockets{coordinator_.socket()};
    if (!has_orders_) sockets.push_back(peers_.socket());
    wire::Timeout timeout = kBeatInterval - since_beat_.elapsed();
    if (tasks_) timeout = std::min(timeout, tasks_->time_to_deadline());
    if (unsent_.reports().ended_size() > 0)
      timeout = std::min(timeout, kLongestReportDelay - since_report_.elapsed());
    return wire::wait_for_input(sockets, descriptors, timeout);
  }

  void obey(const wire::ToAgent& order) {
    wire::FromAgent answer;
    if (leaving_) return;
    if (order.has_measure_speed()) {
      const MeasuredSpeed measured =
          measure_speed(order.measure_speed().threads(), order.measure_speed().quick());
      answer.mutable_speed()->set_speed(measured.speed);
      answer.mutable_speed()->set_cpu_share(measured.cpu_share);
      send(answer);
    } else if (order.has_measure_link()) {
      *answer.mutable_link() = measure_link(transport_, order.measure_link());
      send(answer);
    } else if (order.has_orders() && tasks_ && courier_) {
      has_orders_ = true;
      for (const wire::Fetch& fetch : order.orders().fetches()) courier_->fetch(fetch);
      tasks_->take(order.orders());
      for (const std::string& path : order.orders().removals()) courier_->remove(path);
    } else if (order.has_stop() && tasks_) {
      tasks_->stop_all();
    }
  }

  void report_if_due() {
    if (!tasks_ || !courier_) return;
    wire::Reports& reports = *unsent_.mutable_reports();
    for (wire::FetchEnded& result : courier_->take_results()) *reports.add_fetched() = std::move(result);
    const bool are_ends_due =
        reports.ended_size() > 0 && (std::cmp_greater_equal(reports.ended_size(), tasks_->held_count()) ||
                                     since_report_.elapsed() >= kLongestReportDelay);
    if (!are_ends_due && reports.fetched().empty() && reports.returned().empty()) return;
    send(unsent_);
    reports.Clear();
    since_report_.restart();
  }

  void send_heartbeat() {
    since_beat_.restart();
    wire::FromAgent message;
    message.mutable_heartbeat();
    send(message);
  }

  /// A leaving agent says nothing more: its tasks did not fail, they went with it.
  void send(const wire::FromAgent& message) {
    if (!leaving_ && !coordinator_.send(message)) leave("the connection to the coordinator broke");
  }

  void leave(std::string_view why) {
    if (std::exchange(leaving_, true)) return;
    spdlog::info("leaving: {}", why);
    if (tasks_) tasks_->stop_all();
  }

  os::SignalQueue signals_;
  Topology topology_;
  wire::Transport transport_;
  wire::Listener peers_;
  wire::Caller coordinator_;
  std::optional<TaskRunner> tasks_;
  std::optional<Courier> courier_;
  wire::FromAgent unsent_;
  os::Stopwatch since_report_;
  os::Stopwatch since_beat_;
  /// The probing is over.
  bool has_orders_ = false;
  bool leaving_ = false;
};

}  // namespace

void run_agent(const Grant& grant) {
  const wire::Bootstrap bootstrap = wire::read_bootstrap(STDIN_FILENO);
  if (bootstrap.has_run()) {
    os::log_to_file(os::Path(bootstrap.run().log_folder()) / ("agent-" + grant.node + ".log"),
                    bootstrap.run().log_level());
  }
  try {
    Agent(grant, bootstrap).serve();
  } catch (const std::exception& failure) {
    spdlog::error("{}", failure.what());
    throw std::runtime_error(fmt::format("agent on {}: {}", grant.node, failure.what()));
  }
}

}  // namespace weft
