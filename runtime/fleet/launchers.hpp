#pragma once

#include <functional>
#include <map>
#include <set>

#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"
#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft {

/// How to start one agent for each node.
struct Launch {
  std::vector<std::string> nodes;
  /// The command that starts the agents of these nodes, and passes its standard input on to them.
  std::function<os::Arguments(const std::vector<NodeId>&)> command_for;
  /// Then each agent has a command of its own, which ends only after its tasks have.
  bool is_local = true;
  /// Each of these has a command of its own too, as one that cannot reach a node starts on none.
  std::set<std::string> doubtful;
  std::function<void(const std::vector<NodeId>&)> give_back;
};

/// The child processes that are agents, or that start them.
class Launchers {
 public:
  explicit Launchers(wire::Bootstrap bootstrap);
  Launchers(const Launchers&) = delete;
  Launchers& operator=(const Launchers&) = delete;
  /// Tells the agents to exit, and kills whatever then remains.
  ~Launchers();

  void start(const os::Arguments& command, std::vector<NodeId> nodes);
  /// Of one that has ended since the last call, the nodes for which no later one was started. Nothing that it
  /// started on this host is left.
  std::optional<std::vector<NodeId>> reap();
  /// One that waits for a dead node never ends by itself.
  void expect_no_clean_end() { timeout_ = Seconds{2}; }

 private:
  struct Running {
    os::Fd input;
    std::vector<NodeId> nodes;
  };

  wire::Bootstrap bootstrap_;
  std::map<pid_t, Running> running_;
  /// Longer than an agent gives its tasks to end.
  Seconds timeout_{15};
};

}  // namespace weft
