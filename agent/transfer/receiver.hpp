#pragma once

#include <map>
#include <memory>
#include <optional>

#include "agent/transfer/local_folders.hpp"
#include "agent/transfer/served_files.hpp"
#include "agent/transfer/tree_stream.hpp"
#include "base/os/mailbox.hpp"
#include "runtime/wire/sockets.hpp"

namespace weft::agent {

/// Fetches local files from other agents, and posts how each fetch ended. It never waits.
class Receiver {
 public:
  /// A fetch fails once its source has been silent for `longest_silence`.
  Receiver(wire::Transport& transport, LocalFolders folders, ServedFiles& served_files,
           os::Mailbox<wire::FetchEnded>& results, wire::Timeout longest_silence)
      : transport_(&transport),
        folders_(std::move(folders)),
        served_files_(&served_files),
        results_(&results),
        longest_silence_(longest_silence) {}

  void fetch(const wire::Fetch& order);
  void abandon(std::uint32_t node, const std::string& why);
  void forget_all() { sources_.clear(); }

  /// These two say what to wait for, and for how long at most, before the next `advance`.
  std::vector<zmq::socket_ref> sockets();
  wire::Timeout timeout() const;
  void advance();

 private:
  struct Incoming {
    wire::Fetch order;
    std::unique_ptr<Unpacker> unpacker;
    bool is_asked_for = false;
    os::Stopwatch age;
  };
  struct Source {
    wire::Endpoint endpoint;
    /// The dialer exists until there is a caller.
    std::optional<wire::Dialer> dialer;
    std::optional<wire::Caller> caller;
    std::map<std::uint64_t, Incoming> streams;
    os::Stopwatch since_received;
  };

  void request_streams(Source& source);
  void take(Source& source, wire::Caller& caller, const wire::Chunk& chunk);
  void report(const Incoming& stream, const std::string& error, bool is_gone = false);

  wire::Transport* transport_;
  LocalFolders folders_;
  ServedFiles* served_files_;
  os::Mailbox<wire::FetchEnded>* results_;
  wire::Timeout longest_silence_;
  std::map<std::uint32_t, Source> sources_;
  std::uint64_t last_stream_ = 0;
};

}  // namespace weft::agent
