#pragma once

#include <future>

#include "agent/agent.hpp"
#include "agent/call_relay.hpp"
#include "agent/coordinator_connection.hpp"
#include "agent/task/task_runner.hpp"
#include "base/os/signals.hpp"

namespace weft::agent {

/// An agent's loop: it takes orders, runs tasks and reports on them.
class Service {
 public:
  /// Without `folders`, it only measures. The lease and the signals must outlive it.
  Service(const Grant& grant, const wire::Bootstrap& bootstrap, const std::optional<LocalFolders>& folders,
          Lease& lease, os::SignalQueue& signals);

  enum class StopReason : std::uint8_t {
    done,
    /// The agent has lost its coordinator, and is trying to rejoin. Attempts with patience may be running, so
    /// `serve` must be called again soon.
    cut_off,
  };

  StopReason serve();
  wire::Timeout silence() { return coordinator_.silence(); }

 private:
  wire::Hello hello_for(const Grant& grant) const;
  void take_signals();
  std::vector<int> wait();
  void obey(const wire::ToAgent& order);
  void report_if_due();
  void send(const wire::FromAgent& message);
  void on_input();
  void leave(std::string_view why);
  void rejoin();

  os::SignalQueue* signals_;
  Lease* lease_;
  wire::Timing timing_;
  bool outlives_coordinator_;
  int timed_signal_;
  Topology topology_;
  wire::Transport transport_;
  wire::Listener peers_;
  wire::Holdings holdings_;
  std::unique_ptr<FileTransfer> transfer_;
  std::unique_ptr<TaskRunner> tasks_;
  CallRelay calls_;
  CoordinatorConnection coordinator_;
  wire::FromAgent unsent_;
  std::future<std::string> saving_;
  os::Stopwatch since_report_;
  /// The first orders end the probing of links.
  bool has_orders_ = false;
  bool has_told_trouble_ = false;
  bool is_input_open_ = true;
  /// The coordinator that started this agent has said that it is done, or has died with no successor to come.
  bool is_sent_away_ = false;
  bool is_leaving_ = false;
};

}  // namespace weft::agent
