#pragma once

#include <future>
#include <thread>
#include <variant>

#include "agent/transfer/receiver.hpp"
#include "agent/transfer/sender.hpp"

namespace weft::agent {

/// Moves and removes a node's local files on a thread of its own, so that neither a large file nor a slow
/// disk delays a heartbeat or a task. Paths start with $WEFT_LOCAL.
class FileTransfer {
 public:
  FileTransfer(wire::Transport& transport, const wire::Listening& listening, const LocalFolders& folders,
               wire::Timing timing);
  FileTransfer(const FileTransfer&) = delete;
  FileTransfer& operator=(const FileTransfer&) = delete;
  ~FileTransfer() { jobs_.post(Leave{}); }

  const wire::Endpoint& endpoint() const { return sender_.endpoint(); }
  /// Lets other nodes fetch the file. A path that is not node-local is ignored.
  void offer(const std::string& path);
  void fetch(const wire::Fetch& order) { jobs_.post(order); }
  /// The path is free for a task at once.
  void remove(const std::string& path);
  /// Fails the fetches from that node.
  void abandon(std::uint32_t source) { jobs_.post(Abandon{source}); }
  /// Ends all fetches, with no results.
  void abandon_all();

  /// This is readable while there are results.
  int descriptor() const { return results_.descriptor(); }
  std::vector<wire::FetchEnded> take_results() { return results_.take_all(); }

 private:
  struct Leave {};
  struct Abandon {
    std::uint32_t source;
  };
  struct AbandonAll {
    std::promise<void> done;
  };

  void serve();

  LocalFolders folders_;
  std::uint64_t removals_ = 0;
  ServedFiles served_files_;
  os::Mailbox<std::variant<wire::Fetch, os::Path, Abandon, AbandonAll, Leave>> jobs_;
  os::Mailbox<wire::FetchEnded> results_;
  Sender sender_;
  Receiver receiver_;
  std::jthread thread_;
};

}  // namespace weft::agent
