#pragma once

#include <map>

#include "agent/transfer/served_files.hpp"
#include "agent/transfer/tree_stream.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/wire/sockets.hpp"

namespace weft::agent {

/// Serves this node's local files to other agents. It reads on only as they acknowledge, so its memory does
/// not depend on the files' sizes or on how many ask.
class Sender {
 public:
  Sender(wire::Transport& transport, const wire::Listening& listening, os::Path local_folder,
         const ServedFiles& served_files, wire::Timeout longest_silence)
      : listener_(transport, listening),
        local_folder_(std::move(local_folder)),
        served_files_(&served_files),
        longest_silence_(longest_silence) {}

  const wire::Endpoint& endpoint() const { return listener_.endpoint(); }
  zmq::socket_ref socket() { return listener_.socket(); }
  /// Sends what it can without waiting.
  void advance();

 private:
  struct Outgoing {
    Packer packer;
    int unacknowledged = 0;
    bool is_all_sent = false;
    os::Stopwatch since_sent;
  };
  using Key = std::pair<wire::Peer, std::uint64_t>;

  void take_pulls();
  void refuse(const Key& key, const std::string& why, bool is_gone);
  void send_chunk(const Key& key, Outgoing& stream);

  wire::Listener listener_;
  os::Path local_folder_;
  const ServedFiles* served_files_;
  wire::Timeout longest_silence_;
  std::map<Key, Outgoing> streams_;
};

}  // namespace weft::agent
