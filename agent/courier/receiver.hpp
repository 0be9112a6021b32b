#pragma once

#include <map>
#include <memory>
#include <optional>

#include "weft/courier/parcel.hpp"
#include "weft/os/mailbox.hpp"
#include "weft/os/stopwatch.hpp"
#include "weft/wire/sockets.hpp"

namespace weft {

/// Fetches local files from other couriers, and posts how each ended.
class Receiver {
 public:
  Receiver(wire::Transport& transport, os::Path local_folder, os::Mailbox<wire::FetchEnded>& results)
      : transport_(&transport), local_folder_(std::move(local_folder)), results_(&results) {}

  void fetch(const wire::Fetch& order);
  std::vector<zmq::socket_ref> sockets();
  /// Does not wait.
  void advance();

 private:
  struct Incoming {
    std::uint32_t file = 0;
    std::unique_ptr<Unpacker> unpacker;
    os::Stopwatch age;
  };
  struct Source {
    wire::Caller caller;
    std::map<std::uint64_t, Incoming> parcels;
    os::Stopwatch since_heard;
  };

  Source& source_for(const wire::Fetch& order);
  void take(std::uint32_t node, Source& source, const wire::Piece& piece);
  void report(std::uint32_t node, const Incoming& parcel, const std::string& error);

  wire::Transport* transport_;
  os::Path local_folder_;
  os::Mailbox<wire::FetchEnded>* results_;
  /// Beside the local folder, so that no task sees a part of a file.
  std::optional<os::PrivateFolder> drafts_;
  std::map<std::uint32_t, Source> sources_;
  std::map<std::uint32_t, os::Stopwatch> since_unreachable_;
  std::uint64_t last_parcel_ = 0;
};

}  // namespace weft
