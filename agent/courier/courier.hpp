#pragma once

#include <thread>
#include <variant>

#include "weft/courier/receiver.hpp"
#include "weft/courier/sender.hpp"

namespace weft {

/// Moves and removes a node's local files on a thread of its own, so that neither a large file nor a slow
/// disk delays a heartbeat or a task.
class Courier {
 public:
  Courier(wire::Transport& transport, bool loopback_only, const os::Path& local_folder);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier() { errands_.post(Leave{}); }

  const wire::Endpoint& endpoint() const { return sender_.endpoint(); }
  void fetch(const wire::Fetch& order) { errands_.post(order); }
  /// The path starts with $WEFT_LOCAL.
  void remove(const std::string& path);
  /// Readable while there are results.
  int descriptor() const { return results_.descriptor(); }
  std::vector<wire::FetchEnded> take_results() { return results_.take_all(); }

 private:
  struct Leave {};

  void serve();

  os::Path local_folder_;
  os::Mailbox<std::variant<wire::Fetch, os::Path, Leave>> errands_;
  os::Mailbox<wire::FetchEnded> results_;
  Sender sender_;
  Receiver receiver_;
  std::jthread thread_;
};

}  // namespace weft
