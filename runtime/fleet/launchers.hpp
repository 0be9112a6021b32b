#pragma once

#include <functional>
#include <map>
#include <set>

#include "base/os/process.hpp"
#include "runtime/fleet/handover.hpp"
#include "runtime/wire/bootstrap.hpp"
#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft {

/// Says how to start one agent on each of a group of nodes, such as those of one allocation. Its functions
/// number the nodes by their positions in `nodes`.
struct Launch {
  std::vector<std::string> nodes;
  /// Returns the command that starts the agents of these nodes, and passes its standard input on to them.
  std::function<os::Arguments(const std::vector<NodeId>&)> command_for;
  /// The agents run on this host. Each then has a command of its own, which ends only after its tasks have.
  bool is_local = true;
  /// These nodes may be down. Each gets a command of its own, because srun starts nothing if one node fails.
  std::set<std::string> doubtful;
  /// No command starts these nodes together with others, because a step has GPUs on all its nodes or on none.
  std::set<std::string> with_gpus;
  std::function<void(const std::vector<NodeId>&)> give_back;
  /// The ports for agents that are not local, and for their coordinator.
  wire::Listening ports;
  /// With this, the fleet takes over the agents of a dead coordinator, and leaves its own to the next. Only a
  /// fleet's first launch counts.
  Handover* handover = nullptr;
  /// This is told which nodes the fleet is still waiting for, once that takes unusually long.
  std::function<void(const std::vector<std::string>&)> on_slow_start = [](const auto&) {};
};

/// Owns the child processes that are agents, or that start them.
class Launchers {
 public:
  explicit Launchers(wire::Bootstrap bootstrap);
  Launchers(const Launchers&) = delete;
  Launchers& operator=(const Launchers&) = delete;
  /// Tells the agents to exit, and kills whatever then remains.
  ~Launchers();

  const wire::Bootstrap& bootstrap() const { return bootstrap_; }

  void start(const os::Arguments& command, std::vector<NodeId> nodes);
  void pass_on(int signal) const;
  /// Finds a launcher that has ended, and returns those of its nodes that no later launcher took over.
  /// Nothing that it started on this host is left.
  std::optional<std::vector<NodeId>> reap();
  /// This is readable when `take_failures` may have something.
  int output_descriptor() const { return output_.read_end.get(); }
  std::vector<wire::AgentFailure> take_failures();
  /// Shortens the wait at the end, because a launcher that waits for a dead node never ends by itself.
  void expect_no_clean_end() { timeout_ = Seconds{2}; }

 private:
  struct Running {
    os::Fd input;
    std::vector<NodeId> nodes;
  };

  wire::Bootstrap bootstrap_;
  os::Pipe output_ = os::make_pipe();
  std::string unfinished_line_;
  std::map<pid_t, Running> running_;
  /// This is longer than an agent gives its tasks to end.
  Seconds timeout_{15};
};

}  // namespace weft
