#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "weft/ssh/host.hpp"

namespace weft::client {

/// Changes with any message that an older weft would misread.
inline constexpr int kProtocol = 1;
/// Starts the first line of `weft remote`, before its protocol and version. A login may print anything first.
inline constexpr std::string_view kGreeting = "weft remote speaks ";

/// The other side has gone.
class ChannelClosed : public Interruption {
 public:
  ChannelClosed() : Interruption("the connection dropped") {}
};

/// Frames over a stream, each after its length in four bytes. It does not own its descriptors.
class Channel {
 public:
  /// The server's end, on its standard streams.
  Channel() = default;
  /// The client's end. A write after the other has gone raises no signal, as the process is not ours.
  explicit Channel(int socket) : input_(socket), output_(socket) {}

  void send(std::string_view frame) const;
  std::string receive() const;
  /// Exactly so many, outside any frame.
  std::string read(std::size_t count) const;

 private:
  int input_ = 0;
  int output_ = 1;
};

}  // namespace weft::client
